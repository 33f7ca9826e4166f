package main

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/voucherd/voucherd/app"
)

// build is a voucherd binary under test. A case is given one, and so runs on either.
type build struct {
	*bench
	program string
	prefix  string // of its databases, and its lines in the log
	sites   map[siteKind]*site
	figures figures
}

// label names the running case.
func (b *build) label() string { return b.prefix + b.running }

type siteKind string

const (
	siteEmpty    siteKind = "empty"    // its orders are removed after each group of cases
	siteBaseline siteKind = "baseline" // the same, and served by the baselines in place of voucherd
	siteNoRedis  siteKind = "no-redis" // the same as empty, and its cases take Redis away
	siteGrown    siteKind = "grown"    // has three shops with a past
	siteLarge    siteKind = "large"    // has an order table larger than the buffer pool
	siteCity     siteKind = "city"     // has many shops to search among
	siteEmbedded siteKind = "embedded" // SQLite and the in-process Redis
)

const saleShops = 100

// site is a server with a database and a Redis database number of its own.
type site struct {
	*build
	kind          siteKind
	env           []string
	addr, metrics string
	process       *exec.Cmd
	sql           *sql.DB
	redis         *redis.Client // nil when embedded
	admin         string
	shopIDs       []int64
	people        people
	earlierMiB    float64 // the peak memory of its stopped processes
	planted       int     // orders so far
	unaudited     bool    // a case has used it since its last audit
}

// site sets a site up at its first use, so that a run of a few cases starts quickly.
func (b *build) site(kind siteKind) *site {
	if b.sites[kind] == nil {
		log.Printf("setting up the %s%s site", b.prefix, kind)
		s := &site{build: b, kind: kind, addr: b.freeAddr()}
		s.setUp()
		b.sites[kind] = s
	}
	b.sites[kind].unaudited = true
	return b.sites[kind]
}

func (s *site) setUp() {
	metrics := s.freeAddr()
	s.metrics = "http://" + metrics
	s.env = []string{
		"VOUCHERD_HTTP_ADDR=" + s.addr, "VOUCHERD_METRICS_ADDR=" + metrics, "VOUCHERD_DATA_DIR=" + filepath.Dir(s.sqliteFile()),
		"VOUCHERD_DEMO=false", "VOUCHERD_LOG_LEVEL=error", "VOUCHERD_PAYMENT_SECRET=" + paymentSecret,
	}
	s.openStores()
	s.restart()
	s.admin = strings.TrimSpace(s.voucherd("token", "13000000000", "--admin"))
	for i := range saleShops {
		s.shopIDs = append(s.shopIDs, s.post("/shop", map[string]any{"name": "Shop " + strconv.Itoa(i), "typeId": 1, "address": "1 Bench Road"}))
	}
	s.fill()
}

// warmUp is how long a new process sells first, so that no case pays for its connections and heap.
const warmUp = time.Second / 2

// renew keeps what one case left in the server from weighing on the next: its memory, and work that it put off.
func (s *site) renew() {
	s.restart()
	s.knownBuyers()
	s.setTokenAge(day)
	if s.kind != siteEmbedded {
		s.drive(s.addr, buying(s.sales(1), s.cachedBuyers()).lasting(warmUp))
	}
}

func (s *site) restart() {
	s.stop()
	s.process = s.spawn(s.addr, s.env, s.program)
}

func (s *site) stop() {
	if s.process != nil {
		s.earlierMiB = s.highestMiB()
		kill(s.process)
	}
}

// serveBaselines puts the baselines in voucherd's place, on the tables that voucherd made.
func (s *site) serveBaselines() {
	s.stop()
	s.metrics, s.process = "", s.spawn(s.addr, s.env, must(os.Executable()), "-serve-baseline", s.addr)
}

func (s *site) name() string { return s.prefix + string(s.kind) }

func (s *site) sqliteFile() string { return filepath.Join(s.dir, s.name(), app.SQLiteFile) }

func (s *site) openStores() {
	if s.kind == siteEmbedded {
		s.sql = must(sql.Open("sqlite", "file:"+s.sqliteFile()+"?_pragma=busy_timeout(10000)"))
		s.sql.SetMaxOpenConns(1)
		return
	}
	var dsn string
	s.sql, dsn = s.newDatabase(s.name())
	s.redisNumber++
	s.redis = redis.NewClient(&redis.Options{Addr: s.stack["VOUCHERD_REDIS_ADDRS"], DB: s.redisNumber, ReadTimeout: time.Minute})
	s.env = append(s.env, "VOUCHERD_DATABASE_DSN="+dsn,
		"VOUCHERD_REDIS_ADDRS="+s.stack["VOUCHERD_REDIS_ADDRS"], "VOUCHERD_REDIS_DB="+strconv.Itoa(s.redisNumber))
}

func (s *site) voucherd(args ...string) string { return s.output(s.env, s.program, args...) }

func (s *site) audit() {
	if s.unaudited {
		s.unaudited = false
		s.voucherd("audit")
	}
}

// clear audits the site, and then empties every table of what its shops have sold.
func (s *site) clear() {
	if !s.unaudited {
		return
	}
	defer func() {
		for _, table := range column[string](s, `SELECT table_name FROM information_schema.columns
			WHERE table_schema = DATABASE() AND column_name = 'shop_id' AND table_name NOT IN ('tb_shop_staff', 'tb_voucher_shop')`) {
			s.exec("TRUNCATE TABLE %s", table)
		}
	}()
	s.awaitRest() // for batches whose callers gave up
	s.audit()
}

// post makes something as the admin, and returns its ID.
func (s *site) post(path string, body map[string]any) int64 {
	request := must(http.NewRequestWithContext(s.ctx, http.MethodPost, "http://"+s.addr+path, bytes.NewReader(must(json.Marshal(body)))))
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
