package api_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// unfinishedUpload has sent its headers and no more.
type unfinishedUpload struct {
	net.Conn
	t       *testing.T
	replies *bufio.Reader
}

// beginUpload returns once the server reads the body, and so has admitted the upload or is turning it away.
func beginUpload(t *testing.T, s *Server, user *Client, contentType string, length int) unfinishedUpload {
	conn, err := net.Dial("tcp", s.App.Addr.String())
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(30*time.Second)))
	_, err = fmt.Fprintf(conn, "POST /upload/blog HTTP/1.1\r\nHost: test\r\nAuthorization: %s\r\nContent-Type: %s\r\n"+
		"Content-Length: %d\r\nExpect: 100-continue\r\n\r\n", user.Token, contentType, length)
	require.NoError(t, err)
	u := unfinishedUpload{conn, t, bufio.NewReader(conn)}
	require.Empty(t, u.reply(http.StatusContinue))
	return u
}

func (u unfinishedUpload) reply(status int) string {
	response, err := http.ReadResponse(u.replies, nil)
	require.NoError(u.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(u.t, err)
	require.Equal(u.t, status, response.StatusCode, "%s", body)
	return string(body)
}

func (u unfinishedUpload) requireClosed() {
	_, err := u.replies.ReadByte()
	require.ErrorIs(u.t, err, io.EOF)
}

func TestUploadsInProgressAreLimitedForAUserAndInAll(t *testing.T) {
	s := Start(t)
	const perUser, inAll = 16, 256
	users := s.Users(inAll/perUser + 1)
	contentType, body := UploadForm("file", uploadPNG)
	begin := func(user *Client) unfinishedUpload { return beginUpload(t, s, user, contentType, len(body)) }
	var open []unfinishedUpload
	for range perUser {
		open = append(open, begin(users[0]))
	}

	extra := begin(users[0])
	assert.Contains(t, extra.reply(http.StatusOK), "rate_limited")
	extra.requireClosed()
	users[1].Upload(uploadPNG).OK()

	for i := perUser; i < inAll; i++ {
		begin(users[i/perUser])
	}
	users[len(users)-1].Upload(uploadPNG).Refused("busy")
	s.Anonymous().Get("/healthz").OK()

	_, err := open[0].Write(body)
	require.NoError(t, err)
	assert.Contains(t, open[0].reply(http.StatusOK), `"success":true`)
	users[0].Upload(uploadPNG).OK()
}

func TestEndlessFileNameIsRefusedBeforeItHasArrived(t *testing.T) {
	s := Start(t)
	u := beginUpload(t, s, s.User(), "multipart/form-data; boundary=b", 9<<20)

	_, err := io.WriteString(u, "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\""+strings.Repeat("a", 20<<10))

	require.NoError(t, err)
	assert.Contains(t, u.reply(http.StatusRequestEntityTooLarge), "16 KiB")
	u.requireClosed()
}

func TestLongFileNameAndOtherFieldsAreAccepted(t *testing.T) {
	s := Start(t)
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	require.NoError(t, form.WriteField("note", strings.Repeat("n", 100<<10)))
	part, err := form.CreateFormFile("file", strings.Repeat("照", 255))
	require.NoError(t, err)
	_, err = part.Write(uploadPNG)
	require.NoError(t, err)
	require.NoError(t, form.Close())

	s.User().With("Content-Type", form.FormDataContentType()).Post(body.Bytes(), "/upload/blog").OK()
}
