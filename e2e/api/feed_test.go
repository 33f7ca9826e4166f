package api_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

var feedEpoch = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// seedBlogs writes n blogs, each by one of the seeded authors, some milliseconds after feedEpoch.
func seedBlogs(t testing.TB, s *Server, n int, blog func(i int) (author, millis int)) {
	rows := make([][]any, n)
	for i := range rows {
		author, millis := blog(i)
		at := feedEpoch.Add(time.Duration(millis) * time.Millisecond)
		rows[i] = []any{1, int64(seededAuthors + author), "午饭", "", at, at}
	}
	seedRows(t, s, "INSERT INTO tb_blog (shop_id, user_id, title, content, create_time, update_time) VALUES ", rows)
}

func TestFeedNeitherRepeatsNorSkips(t *testing.T) {
	s := Start(t)
	reader, random := s.User(), rand.New(rand.NewPCG(1, 2))
	const followed = 15
	seedFollows(t, s, accountID(reader), followed)
	// From all in one millisecond to none sharing one, by authors of whom some are not followed.
	for _, spread := range []int{1, 4, 40, 100_000} {
		s.Exec(t, "DELETE FROM tb_blog")
		seedBlogs(t, s, 80, func(int) (int, int) { return random.IntN(1 + random.IntN(20)), random.IntN(spread) })
		want := Column[int64](t, s.SQL, "SELECT id FROM tb_blog WHERE user_id < ? ORDER BY create_time DESC, id DESC", int64(seededAuthors+followed))

		for _, size := range []int{3, 10, 100} {
			var got []int64
			for page := reader.Get("/blog/of/follow?size=%d", size).OK(); page.Data != nil; {
				require.Equal(t, min(size, len(want)-len(got)), page.Len("list"))
				got = append(got, listedIDs(page, "list")...)
				page = reader.Get("/blog/of/follow?size=%d&lastId=%d&offset=%d", size, page.Int("minTime"), page.Int("offset")).OK()
			}
			assert.Equal(t, want, got, "spread %d, size %d", spread, size)
		}
	}
}

func TestFeedKeepsItsPlaceAndFollowsTheFollows(t *testing.T) {
	s := Start(t)
	reader, author, shop := s.User(), s.User(), s.NewShop()
	s.Clock.Set(time.Now().Truncate(time.Second))
	older, newer := publishBlog(author, shop), publishBlog(author, shop)
	assert.JSONEq(t, `{"success":true}`, string(reader.Get("/blog/of/follow").Body))

	setFollow(reader, accountID(author), true).OK()
	page := reader.Get("/blog/of/follow?size=1&lastId=%d", s.Clock.Now().UnixMilli())
	assert.Equal(t, []int64{newer}, listedIDs(page, "list"))
	s.Clock.Advance(time.Millisecond)
	latest := publishBlog(author, shop)
	assert.Equal(t, []int64{older}, listedIDs(reader.Get("/blog/of/follow?lastId=%d&offset=%d", page.Int("minTime"), page.Int("offset")), "list"))
	assert.Equal(t, []int64{latest, newer, older}, listedIDs(reader.Get("/blog/of/follow?lastId=9223372036854775807"), "list"))

	setFollow(reader, accountID(author), false).OK()
	assert.Nil(t, reader.Get("/blog/of/follow").OK().Data)
	reader.Get("/blog/of/follow?offset=-1").Invalid("offset")
}

// indexReads counts the rows that the SQL server has fetched so far, for all its clients.
func indexReads(t *testing.T, s *Server) (total int64) {
	rows, err := s.SQL.QueryContext(t.Context(), "SHOW GLOBAL STATUS LIKE 'Handler_read%'")
	require.NoError(t, err)
	defer rows.Close()
	for rows.Next() {
		var name string
		var n int64
		require.NoError(t, rows.Scan(&name, &n))
		total += n
	}
	require.NoError(t, rows.Err())
	require.Positive(t, total, "the server has no such counters")
	return total
}

func TestFeedOfAThousandAuthorsDoesNotReadTheirHistory(t *testing.T) {
	const authors = 1000
	counted, each := Stack() == "mysql" || Stack() == "mariadb", 2
	if counted {
		each = 50
	}
	s := Start(t)
	reader := s.User()
	seedFollows(t, s, accountID(reader), authors)
	seedBlogs(t, s, authors*each, func(i int) (int, int) { return i % authors, i })
	if counted {
		s.Exec(t, "ANALYZE TABLE tb_blog") // the server does so itself, some seconds after a bulk load
	}
	// The second page takes in both the first authors and the last.
	for _, millis := range []int{authors * each, authors*each/2 + 4} {
		at := feedEpoch.Add(time.Duration(millis) * time.Millisecond)
		want := Column[int64](t, s.SQL, "SELECT id FROM tb_blog WHERE create_time <= ? ORDER BY create_time DESC LIMIT 10", at)
		read := func() {
			assert.Equal(t, want, listedIDs(reader.Get("/blog/of/follow?lastId=%d", at.UnixMilli()), "list"))
		}
		if !counted {
			read()
			continue
		}
		before := indexReads(t, s)
		read()
		assert.Less(t, indexReads(t, s)-before, int64(8*authors))
	}
}

// BenchmarkFeed shows how a page's cost changes with the history of 1,000 followed authors.
func BenchmarkFeed(b *testing.B) {
	const authors = 1000
	for _, each := range []int{2, 200} {
		b.Run(fmt.Sprintf("blogsEach=%d", each), func(b *testing.B) {
			s := Start(b)
			reader := s.User()
			seedFollows(b, s, accountID(reader), authors)
			seedBlogs(b, s, authors*each, func(i int) (int, int) { return i % authors, i })
			for _, skip := range []int{0, authors * each / 2} {
				b.Run(fmt.Sprintf("after=%d", skip), func(b *testing.B) {
					lastID := feedEpoch.UnixMilli() + int64(authors*each-skip)
					for b.Loop() {
						require.Equal(b, 10, reader.Get("/blog/of/follow?lastId=%d", lastID).OK().Len("list"))
					}
				})
			}
		})
	}
}
