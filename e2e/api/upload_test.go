package api_test

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/bmp"

	. "github.com/voucherd/voucherd/e2e/harness"
	"github.com/voucherd/voucherd/model"
)

func encodedPicture(encode func(io.Writer, image.Image) error) []byte {
	var out bytes.Buffer
	if err := encode(&out, image.NewPaletted(image.Rect(0, 0, 4, 3), color.Palette{color.White, color.Black})); err != nil {
		panic(err)
	}
	return out.Bytes()
}

var uploadPNG = encodedPicture(png.Encode)

func uploadedFiles(t *testing.T, s *Server) (n int) {
	require.NoError(t, os.MkdirAll(s.Config.UploadDir, 0o755))
	require.NoError(t, filepath.WalkDir(s.Config.UploadDir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			n++
		}
		return err
	}))
	return n
}

func TestUploadIsNamedAndServedByItsContent(t *testing.T) {
	s := Start(t)
	user := s.User()
	for extension, content := range map[string][]byte{
		"png":  uploadPNG,
		"bmp":  encodedPicture(bmp.Encode),
		"jpg":  encodedPicture(func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) }),
		"gif":  encodedPicture(func(w io.Writer, m image.Image) error { return gif.Encode(w, m, nil) }),
		"webp": []byte("RIFF\x1a\x00\x00\x00WEBPVP8L\x0d\x00\x00\x00\x2f\x00\x00\x00\x10\x07\x10\x11\x11\x88\x88\xfe\x07\x00"),
	} {
		name := user.Upload(content).OK().Text("")
		assert.Regexp(t, `^/blogs/\w/\w/\w{26}\.`+extension+`$`, name)
		served := s.Anonymous().Get("/imgs" + name)
		assert.Equal(t, content, served.Body)
		assert.Equal(t, "image/"+strings.Replace(extension, "jpg", "jpeg", 1), served.Header.Get("Content-Type"))
		assert.Equal(t, "nosniff", served.Header.Get("X-Content-Type-Options"))
	}
}

func TestRefusedUploadLeavesNothingBehind(t *testing.T) {
	s := Start(t)
	user := s.User()
	s.Anonymous().Upload(uploadPNG).Refused("unauthorized")
	for _, content := range []string{
		"", `<svg xmlns="http://www.w3.org/2000/svg"/>`, string(uploadPNG[:20]), strings.Repeat("text ", 1<<20),
		"GIF89a\xff\xff\xff\xff\x00\x00\x00", // 4,295 megapixels
	} {
		user.Upload([]byte(content)).Invalid("file")
	}
	user.Post(M{"file": "x"}, "/upload/blog").Invalid("file")
	contentType, body := UploadForm("photo", uploadPNG)
	user.With("Content-Type", contentType).Post(body, "/upload/blog").Invalid("file")
	contentType, body = UploadForm("file", append(bytes.Clone(uploadPNG), make([]byte, 9000)...))
	user.With("Content-Type", contentType).Post(body[:8000], "/upload/blog").Refused("bad_request")

	assert.Zero(t, uploadedFiles(t, s))
	assert.Zero(t, s.Int(t, "SELECT COUNT(*) FROM tb_upload"))
}

func TestUploadSizeCapIsExact(t *testing.T) {
	s := Start(t)
	user, content := s.User(), make([]byte, model.MaxUploadBytes+1)
	copy(content, uploadPNG)

	assert.Equal(t, http.StatusRequestEntityTooLarge, user.Upload(content).Refused("too_large").Status)
	user.Upload(content[:model.MaxUploadBytes]).OK()

	assert.Equal(t, 1, uploadedFiles(t, s))
}

func TestUploadQuotaHoldsUnderRaces(t *testing.T) {
	s := Start(t)
	user := s.User()
	big := user.Upload(uploadPNG).OK().Text("")
	s.Exec(t, "UPDATE tb_upload SET size = ?", model.QuotaBytes-3*len(uploadPNG))

	replies := Together(12, func(int) *Reply { return user.Upload(uploadPNG) })

	assert.Equal(t, map[string]int{"ok": 3, "quota_exceeded": 9}, Tally(replies))
	assert.Equal(t, 4, uploadedFiles(t, s))
	s.User().Upload(uploadPNG).OK()
	user.Get("/upload/blog/delete?name=" + big).OK()
	user.Upload(uploadPNG).OK()
}

func TestOnlyTheUploaderDeletesAPicture(t *testing.T) {
	s := Start(t)
	user, stranger := s.User(), s.User()
	for _, prefix := range []string{"", "/imgs"} {
		name := user.Upload(uploadPNG).OK().Text("")
		stranger.Get("/upload/blog/delete?name=" + prefix + name).Refused("not_found")
		require.Equal(t, http.StatusOK, stranger.Get("/imgs"+name).Status)

		user.Get("/upload/blog/delete?name=" + prefix + name).OK()
		assert.Equal(t, http.StatusNotFound, user.Get("/imgs"+name).Status)
	}
	user.Get("/upload/blog/delete").Invalid("name")
	assert.Zero(t, uploadedFiles(t, s))
}

func TestPictureThatAShopShowsIsKept(t *testing.T) {
	s := Start(t)
	shop := s.NewShop()
	for _, editor := range []*Client{shop.Owner, s.Admin()} {
		url := "/imgs" + editor.Upload(uploadPNG).OK().Text("")
		editor.Do(http.MethodPut, M{"id": shop.ID, "images": url}, "/shop").OK()
		editor.Get("/upload/blog/delete?name=" + url).Refused("wrong_state")

		editor.Do(http.MethodPut, M{"id": shop.ID, "images": ""}, "/shop").OK()
		editor.Get("/upload/blog/delete?name=" + url).OK()
	}
}

func TestImgsServesOnlyPicturesInsideTheFolder(t *testing.T) {
	s := Start(t)
	user, folder := s.User(), s.Config.UploadDir
	assert.Equal(t, http.StatusNotFound, user.Get("/imgs/types/ms.png").Status, "before the folder exists")
	outside := filepath.Join(filepath.Dir(folder), "outside.png")
	require.NoError(t, os.MkdirAll(filepath.Join(folder, "types"), 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "types", "ms.png"), uploadPNG, 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "page.png"), []byte("<html><p>hello"), 0o600))
	require.NoError(t, os.WriteFile(outside, uploadPNG, 0o600))
	require.NoError(t, os.Symlink(outside, filepath.Join(folder, "link.png")))

	served := s.Anonymous().Get("/imgs//types/ms.png")
	assert.Equal(t, uploadPNG, served.Body)
	assert.Equal(t, http.StatusNotModified, user.With("If-Modified-Since", served.Header.Get("Last-Modified")).Get("/imgs/types/ms.png").Status)
	for _, name := range []string{"", "types", "types/", "types/ms.png/x", "page.png", "link.png", "../outside.png", "%2e%2e/outside.png", "a%00"} {
		assert.Equal(t, http.StatusNotFound, user.Get("/imgs/"+name).Status, name)
	}
	user.Get("/upload/blog/delete?name=/imgs/../outside.png").Refused("not_found")
	user.Get("/upload/blog/delete?name=/imgs/types/ms.png").Refused("not_found")
	assert.FileExists(t, outside)
}

func TestSlowUploadOutlastsTheServersReadTimeout(t *testing.T) {
	s := Start(t)
	const readTimeout = 100 * time.Millisecond
	hasty := httptest.NewUnstartedServer(s.App.Handler)
	hasty.Config.ReadTimeout, hasty.Config.ReadHeaderTimeout = readTimeout, time.Minute
	hasty.Start()
	defer hasty.Close()
	contentType, body := UploadForm("file", uploadPNG)
	slowBody, sender := io.Pipe()
	time.AfterFunc(3*readTimeout, func() {
		_, err := sender.Write(body)
		sender.CloseWithError(err)
	})
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, hasty.URL+"/upload/blog", slowBody)
	require.NoError(t, err)
	request.Header = http.Header{"Content-Type": {contentType}, "Authorization": {s.User().Token}}

	response, err := hasty.Client().Do(request)

	require.NoError(t, err)
	defer response.Body.Close()
	assert.Equal(t, http.StatusOK, response.StatusCode)
	assert.Equal(t, 1, uploadedFiles(t, s))
}
