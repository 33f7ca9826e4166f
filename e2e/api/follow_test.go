package api_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
	"github.com/voucherd/voucherd/model"
)

// seededAuthors is where the IDs of authors who exist only in tb_follow and tb_blog start.
const seededAuthors = 1 << 40

func setFollow(c *Client, id int64, follow any) *Reply {
	return c.Do(http.MethodPut, nil, "/follow/%d/%v", id, follow)
}

// seedRows runs an INSERT that ends in VALUES for the rows, a few at a time.
func seedRows(t testing.TB, s *Server, insert string, rows [][]any) {
	perStatement := 1000
	if Stack() == "" {
		perStatement = 50 // the SQLite driver is slow to bind many values
	}
	for chunk := range slices.Chunk(rows, perStatement) {
		row := ",(?" + strings.Repeat(",?", len(chunk[0])-1) + ")"
		s.Exec(t, insert+strings.Repeat(row, len(chunk))[1:], slices.Concat(chunk...)...)
	}
}

func seedFollows(t testing.TB, s *Server, userID int64, authors int) {
	rows := make([][]any, authors)
	for i := range rows {
		rows[i] = []any{userID, int64(seededAuthors + i), model.Stored(time.Now())}
	}
	seedRows(t, s, "INSERT INTO tb_follow (user_id, follow_user_id, create_time) VALUES ", rows)
}

func TestFollowingCountsOnceHoweverOftenItIsSent(t *testing.T) {
	s := Start(t)
	fan, author := s.User(), s.User()
	fanID, authorID := accountID(fan), accountID(author)
	state := func() []any {
		ofFan, ofAuthor := fan.Get("/user/info/%d", fanID).OK(), fan.Get("/user/info/%d", authorID).OK()
		return []any{fan.Get("/follow/or/not/%d", authorID).OK().Bool(""), ofFan.At("followee"), ofFan.At("fans"), ofAuthor.At("followee"), ofAuthor.At("fans")}
	}

	assert.Equal(t, map[string]int{"ok": 8}, Tally(Together(8, func(int) *Reply { return setFollow(fan, authorID, true) })))
	assert.Equal(t, []any{true, 1.0, 0.0, 0.0, 1.0}, state())
	assert.False(t, author.Get("/follow/or/not/%d", fanID).OK().Bool(""))

	setFollow(fan, authorID, false).OK()
	setFollow(fan, authorID, false).OK()
	setFollow(fan, authorID, "maybe").Invalid("isFollow")
	setFollow(fan, fanID, true).Invalid("id")
	setFollow(fan, authorID+1000, true).Refused("not_found")
	assert.Equal(t, []any{false, 0.0, 0.0, 0.0, 0.0}, state())
}

func TestCommonFollowsAreThoseOfBoth(t *testing.T) {
	s := Start(t)
	one, other := s.User(), s.User()
	ofOne, ofBoth, ofOther := accountID(s.User()), accountID(s.User()), accountID(s.User())
	setFollow(one, ofOne, true).OK()
	setFollow(one, ofBoth, true).OK()
	setFollow(other, ofBoth, true).OK()
	setFollow(other, ofOther, true).OK()

	assert.Equal(t, []int64{ofBoth}, listedIDs(one.Get("/follow/common/%d", accountID(other)), ""))
	assert.Empty(t, listedIDs(one.Get("/follow/common/%d", ofBoth), ""))
}

func TestFollowLimitHoldsUnderRaces(t *testing.T) {
	s := Start(t)
	fan := s.User()
	seedFollows(t, s, accountID(fan), model.MaxFollows-2)
	var authors []int64
	for _, author := range s.Users(6) {
		authors = append(authors, accountID(author))
	}

	replies := Together(6, func(i int) *Reply { return setFollow(fan, authors[i], true) })

	assert.Equal(t, map[string]int{"ok": 2, "quota_exceeded": 4}, Tally(replies))
}
