package service

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"time"

	"golang.org/x/image/bmp"
	"golang.org/x/image/webp"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository"
)

// sniffBytes is as much as http.DetectContentType reads.
const sniffBytes = 512

type raster struct {
	extension string
	header    func(io.Reader) (image.Config, error)
}

// rasters are the types that may be uploaded. None can carry a script, as SVG can.
var rasters = map[string]raster{
	"image/jpeg": {"jpg", jpeg.DecodeConfig},
	"image/png":  {"png", png.DecodeConfig},
	"image/gif":  {"gif", gif.DecodeConfig},
	"image/webp": {"webp", webp.DecodeConfig},
	"image/bmp":  {"bmp", bmp.DecodeConfig},
}

// uploadsPerMinute also bounds the disk that one user's unfinished uploads take.
var uploadsPerMinute = repository.Limit{Name: "upload", Max: 60, Window: time.Minute}

var (
	errUploadRate  = model.Refuse(model.CodeRateLimited, "每分钟最多上传 %d 张图片", "At most %d pictures can be uploaded in a minute", uploadsPerMinute.Max)
	errNotRaster   = model.Invalid("file", "必须是 JPEG、PNG、GIF、WebP 或 BMP 图片", "must be a JPEG, PNG, GIF, WebP or BMP picture")
	errManyPixels  = model.Invalid("file", "最多 %d 百万像素", "may have at most %d megapixels", model.MaxUploadPixels/1_000_000)
	errUploadInUse = model.Refuse(model.CodeWrongState, "图片正被笔记或店铺使用，不能删除", "A blog or a shop still shows this picture")
	errNoImage     = model.Refuse(model.CodeNoRoute, "图片不存在", "No such picture")
)

// Uploads keeps users' pictures.
type Uploads struct {
	*core
	folder repository.Folder
}

// Save streams a picture to disk and returns its name.
func (s *Uploads) Save(ctx context.Context, userID int64, content io.Reader) (string, error) {
	if err := s.take(ctx, uploadsPerMinute, fmt.Sprint(userID), errUploadRate); err != nil {
		return "", err
	}
	buffered := bufio.NewReader(content)
	head, err := buffered.Peek(sniffBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return "", err
	}
	kind, ok := rasters[http.DetectContentType(head)]
	if !ok {
		return "", errNotRaster
	}
	// Nobody can guess the name, so the file is out of reach until it has been checked.
	id := strings.ToLower(rand.Text())
	name := fmt.Sprintf("/blogs/%c/%c/%s.%s", id[0], id[1], id, kind.extension)
	file, err := s.folder.Create(name)
	if err != nil {
		return "", err
	}
	size, err := kind.write(file, buffered)
	if err = errors.Join(err, file.Close()); err == nil {
		err = s.db.AddUpload(ctx, model.Upload{Name: name, UserID: userID, Size: size, CreateTime: s.Now()})
	}
	if err != nil {
		return "", errors.Join(err, s.folder.Remove(name))
	}
	return name, nil
}

// write fills the file and checks its header. The pixels are never decoded.
func (k raster) write(file *os.File, content io.Reader) (int64, error) {
	size, err := io.Copy(file, io.LimitReader(content, model.MaxUploadBytes+1))
	if err != nil {
		return 0, err
	}
	if size > model.MaxUploadBytes {
		return 0, model.ErrUploadTooLarge
	}
	header, err := k.header(bufio.NewReader(io.NewSectionReader(file, 0, size)))
	if err != nil || header.Width <= 0 || header.Height <= 0 {
		return 0, errNotRaster
	}
	if int64(header.Width)*int64(header.Height) > model.MaxUploadPixels {
		return 0, errManyPixels
	}
	return size, file.Sync()
}

// Delete removes one of the user's own pictures, unless it is on show.
func (s *Uploads) Delete(ctx context.Context, userID int64, name string) error {
	upload, err := s.db.Upload(ctx, userID, strings.TrimPrefix("/"+strings.TrimLeft(name, "/"), model.ImagePrefix))
	if err != nil {
		return err
	}
	uploader, err := s.db.User(ctx, userID)
	if err != nil {
		return err
	}
	used, err := s.db.UploadInUse(ctx, uploader, upload.Name)
	if err != nil {
		return err
	}
	if used {
		return errUploadInUse
	}
	// The file goes first, so that a retry can finish what a fault left half done.
	if err := s.folder.Remove(upload.Name); err != nil {
		return err
	}
	return s.db.DeleteUpload(ctx, upload.Name)
}

// Picture is an open file of the upload folder.
type Picture struct {
	io.ReadSeekCloser
	ContentType string
	Modified    time.Time
}

// Open returns any raster picture in the folder, whoever put it there. A folder
// taken over from hm-dianping may hold pages and scripts; those are not served.
func (s *Uploads) Open(name string) (*Picture, error) {
	file, info, err := s.folder.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errNoImage
	}
	if err != nil {
		return nil, err
	}
	head := make([]byte, sniffBytes)
	n, err := file.ReadAt(head, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, errors.Join(err, file.Close())
	}
	contentType := http.DetectContentType(head[:n])
	if !strings.HasPrefix(contentType, "image/") {
		return nil, errors.Join(errNoImage, file.Close())
	}
	return &Picture{file, contentType, info.ModTime()}, nil
}
