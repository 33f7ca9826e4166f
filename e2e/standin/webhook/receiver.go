// Package webhook stands in for the operator's program at webhook.url. It checks signatures without the library that makes them.
package webhook

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/voucherd/voucherd/config"
)

// Private is in the address's password, path and query, so that a test can see if any of them leaks.
const Private = "hunter2"

// Post is one try that arrived.
type Post struct {
	ID, Body        string `json:"-"`
	Type, Timestamp string
	Data            map[string]any
}

// Receiver fails its test on any request that is not a rightly signed message.
type Receiver struct {
	server *httptest.Server
	t      testing.TB
	key    []byte

	mu     sync.Mutex
	posts  []Post
	answer http.HandlerFunc
}

// Start listens on loopback, and accepts every message.
func Start(t testing.TB) *Receiver {
	r := &Receiver{t: t, key: []byte(rand.Text())}
	r.AnswerWith(http.StatusNoContent, nil)
	r.server = httptest.NewServer(http.HandlerFunc(r.receive))
	t.Cleanup(r.server.Close)
	return r
}

// Tweak gives a server the settings.
func (r *Receiver) Tweak(c *config.Config) {
	c.Webhook.URL = "http://shop:" + Private + "@" + r.server.Listener.Addr().String() + "/" + Private + "?token=" + Private
	c.Webhook.Secret = "whsec_" + base64.StdEncoding.EncodeToString(r.key)
}

// AnswerWith sets the answer to further posts. Its body quotes the address, as many error pages do.
func (r *Receiver) AnswerWith(status int, header map[string]string) {
	r.setAnswer(func(w http.ResponseWriter, request *http.Request) {
		for name, value := range header {
			w.Header().Set(name, value)
		}
		http.Error(w, request.RequestURI, status)
	})
}

// Hang leaves further posts unanswered until their sender gives up.
func (r *Receiver) Hang() {
	r.setAnswer(func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() })
}

// Drop cuts the connection of further posts.
func (r *Receiver) Drop() {
	r.setAnswer(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
}

func (r *Receiver) setAnswer(answer http.HandlerFunc) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answer = answer
}

// Take returns what has arrived since it was last called.
func (r *Receiver) Take() (posts []Post) {
	r.mu.Lock()
	defer r.mu.Unlock()
	posts, r.posts = r.posts, nil
	return posts
}

func (r *Receiver) receive(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	if err != nil { // its sender has stopped
		return
	}
	post := Post{ID: request.Header.Get("webhook-id"), Body: string(body)}
	r.check(request, post)
	decoder := json.NewDecoder(strings.NewReader(post.Body))
	decoder.DisallowUnknownFields()
	assert.NoError(r.t, decoder.Decode(&post))

	r.mu.Lock()
	r.posts = append(r.posts, post)
	answer := r.answer
	r.mu.Unlock()
	answer(w, request)
}

func (r *Receiver) check(request *http.Request, post Post) {
	user, password, _ := request.BasicAuth()
	assert.Equal(r.t, []string{http.MethodPost, "/" + Private + "?token=" + Private, "application/json", "shop", Private},
		[]string{request.Method, request.RequestURI, request.Header.Get("Content-Type"), user, password})
	assert.Regexp(r.t, `^\w+$`, post.ID, "a full stop would make the signed text ambiguous")

	timestamp := request.Header.Get("webhook-timestamp")
	seconds, err := strconv.ParseInt(timestamp, 10, 64)
	assert.NoError(r.t, err)
	assert.WithinDuration(r.t, time.Now(), time.Unix(seconds, 0), 5*time.Minute)

	mac := hmac.New(sha256.New, r.key)
	mac.Write([]byte(post.ID + "." + timestamp + "." + post.Body))
	assert.Equal(r.t, "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)), request.Header.Get("webhook-signature"))
}
