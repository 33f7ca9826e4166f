package community

import (
	"bufio"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"os"

	"golang.org/x/image/bmp"
	"golang.org/x/image/webp"

	"github.com/voucherd/voucherd/model"
)

// sniffBytes is as much as http.DetectContentType reads.
const sniffBytes = 512

// raster is a file format for pictures.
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
