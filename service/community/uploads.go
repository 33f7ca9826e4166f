package community

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strings"
	"time"

	"github.com/voucherd/voucherd/model"
	communityrepo "github.com/voucherd/voucherd/repository/community"
	"github.com/voucherd/voucherd/repository/ratelimit"
	"github.com/voucherd/voucherd/service/account"
)

const maxUploadsPerMinute = 60

var uploadsPerMinute = ratelimit.Limit{
	Name: "upload", Max: maxUploadsPerMinute, Window: time.Minute,
	Refusal: model.Refuse(model.CodeRateLimited, "每分钟最多上传 %d 张图片", "At most %d pictures can be uploaded in a minute", maxUploadsPerMinute),
}

var (
	errNotRaster   = model.Invalid("file", "必须是 JPEG、PNG、GIF、WebP 或 BMP 图片", "must be a JPEG, PNG, GIF, WebP or BMP picture")
	errManyPixels  = model.Invalid("file", "最多 %d 百万像素", "may have at most %d megapixels", model.MaxUploadPixels/1_000_000)
	errUploadInUse = model.Refuse(model.CodeWrongState, "图片正被笔记、店铺或头像使用，不能删除", "A blog, a shop or your icon still shows this picture")
	errNoImage     = model.Refuse(model.CodeNoRoute, "图片不存在", "No such picture")
)

// Uploads keeps users' pictures.
type Uploads struct {
	uploads *communityrepo.Uploads
	folder  communityrepo.Folder
	people  *account.Directory
	limiter *ratelimit.Limiter
	clock   model.Clock

	transfers transfers
}

func NewUploads(uploads *communityrepo.Uploads, folder communityrepo.Folder, people *account.Directory,
	limiter *ratelimit.Limiter, clock model.Clock,
) *Uploads {
	return &Uploads{uploads, folder, people, limiter, clock, transfers{byUser: map[int64]int{}}}
}

// Begin takes a place among the uploads in progress. Call end once the sender's connection is done with.
func (s *Uploads) Begin(userID int64) (end func(), err error) {
	if err := s.transfers.begin(userID); err != nil {
		return nil, err
	}
	return func() { s.transfers.end(userID) }, nil
}

// Save streams a picture to disk and returns its name. It opens the content only if the user may upload.
func (s *Uploads) Save(ctx context.Context, userID int64, open func() (io.Reader, error)) (string, error) {
	if err := s.limiter.Use(ctx, uploadsPerMinute.ForUser(userID)); err != nil {
		return "", err
	}
	content, err := open()
	if err != nil {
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
		err = s.uploads.Add(ctx, model.Upload{Name: name, UserID: userID, Size: size, CreateTime: s.clock.Now()})
	}
	if err != nil {
		return "", errors.Join(err, s.folder.Remove(name))
	}
	return name, nil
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
