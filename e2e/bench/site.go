package main

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/redis/go-redis/v9"

	"github.com/voucherd/voucherd/app"
)

// Each site has a database, a Redis database number and a voucherd of its own.
const (
	siteEmpty    = "empty"    // its orders are removed after each round
	siteLarge    = "large"    // holds the history and the many shops
	siteBaseline = "baseline" // only the baseline server sells here
	siteEmbedded = "embedded" // SQLite and the in-process Redis
	siteAgainst  = "against"  // like siteEmpty, with the binary that -against names
)

const saleShops = 100

type site struct {
	*bench
	name         string
	program      string // its voucherd binary
	env          []string
	url, metrics string
	process      *exec.Cmd
	sql          *sql.DB
	redis        *redis.Client // nil when embedded
	admin        string
	tokens       string // a file, in random order
	shopIDs      []int64
	cachedAt     time.Time
}

// site sets a site up at its first use, so that a run of a few cases starts quickly.
func (b *bench) site(name string) *site {
	if b.sites[name] != nil {
		return b.sites[name]
	}
	log.Printf("setting up the %s site", name)
	addr, metrics := b.freeAddr(), b.freeAddr()
	s := &site{bench: b, name: name, url: "http://" + addr, metrics: "http://" + metrics, tokens: filepath.Join(b.dir, name+".tokens")}
	s.env = []string{
		"VOUCHERD_HTTP_ADDR=" + addr, "VOUCHERD_METRICS_ADDR=" + metrics,
		"VOUCHERD_DATA_DIR=" + filepath.Join(b.dir, name), "VOUCHERD_DEMO=false",
	}
	if s.program = b.binary(); name == siteAgainst {
		s.program = b.against
	}
	s.openStores()
	s.process = b.spawn(addr, s.env, s.program)
	s.admin = strings.TrimSpace(s.voucherd("token", "13000000000", "--admin"))
	for i := range saleShops {
		s.shopIDs = append(s.shopIDs, s.post("/shop", map[string]any{"name": "Shop " + strconv.Itoa(i), "typeId": 1, "address": "1 Bench Road"}))
	}
	// The baseline takes a buyer's ID where voucherd takes a token, and so is spared the lookup.
	buyers := make([]string, b.buyers)
	for i := range buyers {
		buyers[i] = strconv.Itoa(i + 1)
	}
	if name != siteBaseline {
		buyers = strings.Fields(s.voucherd("token", "13100000000", "--count", strconv.Itoa(b.buyers)))
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(buyers), func(i, j int) { buyers[i], buyers[j] = buyers[j], buyers[i] })
	check(os.WriteFile(s.tokens, []byte(strings.Join(buyers, "\n")+"\n"), 0o600))
	if name == siteLarge {
		s.fill()
	}
	b.sites[name] = s
	return s
}

func (s *site) openStores() {
	if s.name == siteEmbedded {
		s.sql = must(sql.Open("sqlite", "file:"+filepath.Join(s.dir, s.name, app.SQLiteFile)+"?_pragma=busy_timeout(10000)"))
		return
	}
	var dsn string
	s.sql, dsn = s.newDatabase(s.name)
	number := slices.Index([]string{siteEmpty, siteLarge, siteBaseline, siteAgainst}, s.name)
	s.redis = redis.NewClient(&redis.Options{Addr: s.stack["VOUCHERD_REDIS_ADDRS"], DB: number})
	s.env = append(s.env, "VOUCHERD_DATABASE_DSN="+dsn,
		"VOUCHERD_REDIS_ADDRS="+s.stack["VOUCHERD_REDIS_ADDRS"], "VOUCHERD_REDIS_DB="+strconv.Itoa(number))
}

const databasePrefix = "bench_"

func (b *bench) newDatabase(name string) (db *sql.DB, dsn string) {
	cfg := must(mysql.ParseDSN(b.stack["VOUCHERD_DATABASE_DSN"]))
	server := must(sql.Open("mysql", cfg.FormatDSN()))
	cfg.DBName = databasePrefix + name
	must(server.ExecContext(b.ctx, "CREATE DATABASE "+cfg.DBName))
	check(server.Close())
	return must(sql.Open("mysql", cfg.FormatDSN())), cfg.FormatDSN()
}

func (s *site) voucherd(args ...string) string { return s.output(s.env, s.program, args...) }

// post makes something as the admin, and returns its ID.
func (s *site) post(path string, body map[string]any) int64 {
	request := must(http.NewRequestWithContext(s.ctx, http.MethodPost, s.url+path, bytes.NewReader(must(json.Marshal(body)))))
	request.Header.Set("Authorization", s.admin)
	text := send(request)
	var reply struct{ Data int64 }
	if json.Unmarshal(text, &reply) != nil || reply.Data == 0 {
		check(fmt.Errorf("POST %s gave %s", path, text))
	}
	return reply.Data
}

func send(request *http.Request) []byte {
	response, err := http.DefaultClient.Do(request)
	check(err)
	defer func() { _ = response.Body.Close() }()
	return must(io.ReadAll(response.Body))
}

func (s *site) get(url string) []byte {
	return send(must(http.NewRequestWithContext(s.ctx, http.MethodGet, url, nil)))
}

// sale publishes a running flash sale at the nth shop.
func (s *site) sale(nth, stock int) int64 {
	return s.post("/voucher/seckill", map[string]any{
		"shopId": s.shopIDs[nth], "title": "100元代金券", "subTitle": "周一至周五均可使用", "rules": "全场通用\n无需预约\n仅限堂食",
		"payValue": 8000, "actualValue": 10000, "stock": stock,
		"beginTime": time.Now().Add(-time.Hour), "endTime": time.Now().Add(24 * time.Hour),
	})
}

func (s *site) count(query string) (n int) {
	check(s.sql.QueryRowContext(s.ctx, query).Scan(&n))
	return n
}

func (s *site) exec(format string, args ...any) {
	must(s.sql.ExecContext(s.ctx, fmt.Sprintf(format, args...)))
}

// sum adds up the series in /metrics whose lines start with prefix.
func (s *site) sum(prefix string) (total int) {
	for line := range strings.Lines(string(s.get(s.metrics + "/metrics"))) {
		if strings.HasPrefix(line, prefix) {
			total += int(must(strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndexByte(line, ' '):]), 64)))
		}
	}
	return total
}

// statements is how many MySQL has been sent.
func (s *site) statements() (n int) {
	var name string
	check(s.sql.QueryRowContext(s.ctx, "SHOW GLOBAL STATUS LIKE 'Questions'").Scan(&name, &n))
	return n
}
