package main

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"net/http/httputil"
	"strconv"
	"time"
)

// Some of what a request can come to. A refusal's code is voucherd's own.
const (
	codeOK       = "ok"
	codeBusy     = "busy"
	codePending  = "order_pending"
	codeNoAnswer = "no_answer"
)

type request struct {
	method, path, token string
	headers             string // whole lines
	body                string
}

// reply is valid until its connection's next call.
type reply struct {
	code string
	body []byte
}

// field returns the first string of that name in the body.
func (r reply) field(name string) string {
	_, after, _ := bytes.Cut(r.body, []byte(`"`+name+`":"`))
	value, _, _ := bytes.Cut(after, []byte(`"`))
	return string(value)
}

// conn is a kept HTTP connection. The load shares its cores with the servers, and net/http's
// client would cost as much for a request as the server under test does.
type conn struct {
	addr     string
	deadline time.Time
	socket   net.Conn
	reader   *bufio.Reader
	out      []byte
	body     bytes.Buffer
}

func (c *conn) open() (err error) {
	dialer := net.Dialer{Deadline: c.deadline, KeepAlive: -1}
	if c.socket, err = dialer.Dial("tcp", c.addr); err != nil {
		return err
	}
	c.reader = bufio.NewReader(c.socket)
	return c.socket.SetDeadline(c.deadline)
}

func (c *conn) close() {
	if c.socket != nil {
		_ = c.socket.Close()
		c.socket = nil
	}
}

// call sends a request and waits for its reply. After a failure the next call connects again.
func (c *conn) call(r request) reply {
	if c.socket != nil || c.open() == nil {
		if status, err := c.exchange(r); err == nil {
			return reply{codeOf(status, c.body.Bytes()), c.body.Bytes()}
		}
	}
	c.close()
	return reply{code: codeNoAnswer}
}

func (c *conn) exchange(r request) (status int, err error) {
	c.out = appendAll(c.out[:0], r.method, " ", r.path, " HTTP/1.1\r\nHost: bench\r\n", r.headers)
	if r.token != "" {
		c.out = appendAll(c.out, "Authorization: ", r.token, "\r\n")
	}
	if r.method != "GET" {
		c.out = appendAll(c.out, "Content-Length: ", strconv.Itoa(len(r.body)), "\r\n")
	}
	c.out = appendAll(c.out, "\r\n", r.body)
	if _, err := c.socket.Write(c.out); err != nil {
		return 0, err
	}
	status, length, err := c.readHead()
	if err != nil {
		return 0, err
	}
	return status, c.readBody(length)
}

func appendAll(to []byte, parts ...string) []byte {
	for _, part := range parts {
		to = append(to, part...)
	}
	return to
}

// chunked stands for the length of a body that is sent in chunks.
const chunked = -1

// readHead knows headers only as Go's server spells them.
func (c *conn) readHead() (status, length int, err error) {
	for length = chunked; err == nil; {
		var line []byte
		if line, err = c.reader.ReadSlice('\n'); err != nil || len(line) <= len("\r\n") {
			break
		}
		if rest, found := bytes.CutPrefix(line, []byte("HTTP/1.1 ")); found {
			digits, _, _ := bytes.Cut(rest, []byte(" "))
			status, err = strconv.Atoi(string(digits))
		} else if rest, found := bytes.CutPrefix(line, []byte("Content-Length: ")); found {
			length, err = strconv.Atoi(string(bytes.TrimSpace(rest)))
		}
	}
	return status, length, err
}

func (c *conn) readBody(length int) error {
	c.body.Reset()
	if length == chunked {
		if _, err := c.body.ReadFrom(httputil.NewChunkedReader(c.reader)); err != nil {
			return err
		}
		_, err := c.reader.Discard(len("\r\n"))
		return err
	}
	c.body.Grow(length)
	body := c.body.AvailableBuffer()[:length]
	_, err := io.ReadFull(c.reader, body)
	c.body.Write(body)
	return err
}

func codeOf(status int, body []byte) string {
	switch {
	case bytes.HasPrefix(body, []byte(`{"success":false`)):
		return reply{body: body}.field("code")
	case status == 200:
		return codeOK
	default:
		return "http_" + strconv.Itoa(status)
	}
}
