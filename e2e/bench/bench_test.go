package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestOnlyRightAnswersCount(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/short":
			_, _ = fmt.Fprint(w, `{"success":true,"data":"1"}`)
		case "/chunked":
			_, _ = fmt.Fprintf(w, `{"success":true,"pad":"%s","data":"2"}`, strings.Repeat("x", 10_000))
		case "/refused":
			_, _ = fmt.Fprint(w, `{"success":false,"errorMsg":"no","code":"sold_out"}`)
		case "/broken":
			w.WriteHeader(http.StatusBadGateway)
		default:
			panic(http.ErrAbortHandler)
		}
	}))
	defer server.Close()
	paths := []string{"/short", "/chunked", "/refused", "/dropped", "/broken", "/short"}
	l := load{visitors: len(paths), proofs: "kept", visit: func(c *conn, i int) outcome {
		r := c.call(request{method: "GET", path: paths[i]})
		return outcome{r.code, r.field("data")}
	}}

	r := (&bench{ctx: t.Context()}).drive(server.Listener.Addr().String(), l.over(1).lasting(time.Minute))[0]

	assert.Equal(t, 3, r.right)
	assert.Equal(t, []string{"1", "2", "1"}, r.proofs)
	assert.Equal(t, map[string]int{"sold_out": 1, codeNoAnswer: 1, "http_502": 1}, r.wrong)
}

func TestAFigureIsJudgedOnlyBesideItsOwnGroup(t *testing.T) {
	f := figures{"pay": {{30, 2}, {20, 4}}, "hot": {{1, 1}, {100, 2}, {1, 3}, {50, 4}}, "look": {{90, 5}}}
	line := func(figure string) string {
		return f.line(row{title: figure, figure: figure, beside: yardstick{"hot", "hot"}, target: atLeast(0.4)})
	}
	assert.Equal(t, "| pay | 25.0 | hot: 75.0 | **0.35** (0.30–0.40) | ≥ 0.4, MISSED |\n", line("pay"))
	assert.Equal(t, "| look | 90.0 |  |  | ≥ 0.4 |\n", line("look"))
}

func TestAYardstickRunsOnlyWhereItIsNeeded(t *testing.T) {
	for only, want := range map[string]string{"^(hot|pay)$": "pay hot;", "^hot$": "hot;", "^(hot|pay|look)$": "look hot;pay hot;"} {
		got := ""
		for _, group := range (&bench{options: options{only: regexp.MustCompile(only)}}).chosen(repeated, nil) {
			var names []string
			for _, c := range group {
				names = append(names, c.name)
			}
			got += strings.Join(names, " ") + ";"
		}
		assert.Equal(t, want, got, only)
	}
}
