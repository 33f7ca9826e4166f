package httpx

import (
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCellTextIsMarkedOnlyWhereASpreadsheetWouldInterpretIt(t *testing.T) {
	for _, text := range []string{"=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "＝1+1", "\tx", "007", "1/2", "1e+5", "50%", "11月11日", "TRUE", "#N/A"} {
		assert.Equal(t, "'"+text, Cells{}.Text(text))
	}
	for _, text := range []string{"", "100元代金券", "1+1 deal", "a=b", "138****0001", "true love"} {
		assert.Equal(t, text, Cells{}.Text(text))
	}
}

func TestASheetThatFailsHalfwayEndsBySayingSo(t *testing.T) {
	itself := func(c Cells, s string) string { return c.Text(s) }
	server := NewServer(time.UTC, slog.New(slog.DiscardHandler), prometheus.NewRegistry())
	server.Handle(http.MethodGet, "/", func(*Request) (any, error) {
		return Sheet("a.csv", []Column[string]{{"甲", "A", itself}, {"乙", "B", itself}}, func(write func([]string) error) error {
			return errors.Join(write([]string{"x"}), errors.New("the store went away"))
		}), nil
	})
	site := httptest.NewServer(server)
	defer site.Close()

	reply, err := site.Client().Get(site.URL)
	require.NoError(t, err)
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)

	assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
	assert.Equal(t, "\uFEFF甲,乙\r\nx,x\r\n导出中断，文件不完整，请重新下载,\r\n", string(body))
}
