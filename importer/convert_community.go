package importer

import (
	"math"
	"strings"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
)

// NoteOddPhone must get each phone that is repeated or oddly spelt, before any user is
// converted. Only those can end up the same as another, so only those are remembered.
func (c *converter) NoteOddPhone(row sourceRow) {
	if phone, err := form.ParsePhone(row["phone"]); err == nil {
		if c.phones == nil {
			c.phones = map[model.Phone]bool{}
		}
		c.phones[phone] = false
	}
}

// User converts a user. Of those who share a phone, the first keeps it.
func (c *converter) User(row sourceRow) []record {
	r := c.read("tb_user", row)
	// The phone starts as a placeholder that is unique, and that no typed number matches.
	cells := map[string]any{"id": r.integer("id"), "phone": "#" + row["id"], "password": "", "icon": r.text("icon", 255)}
	if row.Gone() {
		r.decide("gone, but other rows refer to it: a stand-in keeps the ID from a new user")
		cells["nick_name"] = "已注销 Deleted"
		return r.dated(cells)
	}
	cells["nick_name"], cells["password"] = r.text("nick_name", 32), r.password()
	phone, err := form.ParsePhone(row["phone"])
	switch taken, contested := c.phones[phone]; {
	case err != nil:
		r.decide("phone is not a mobile number: the user is kept, but cannot log in")
		return r.dated(cells)
	case taken:
		r.decide("phone is another user's too: this user is kept, but cannot log in")
		return r.dated(cells)
	case contested:
		c.phones[phone] = true
	}
	if string(phone) != row["phone"] {
		r.decide("phone is oddly spelt: now 11 digits")
	}
	cells["phone"] = string(phone)
	return r.dated(cells)
}

func (r rowReader) password() string {
	hash := strings.TrimPrefix(r.sourceRow["password"], "{bcrypt}") // Spring Security's label
	switch {
	case model.UsableHash(hash):
		return hash
	case hash == "":
		r.decide("password is empty: the user logs in by code")
	default:
		r.decide("password is not bcrypt of cost 14 or less: emptied, so the user logs in by code")
	}
	return ""
}

// Profile converts a row of tb_user_info.
func (c *converter) Profile(row sourceRow) []record {
	r := c.read("tb_user_info", row)
	if r.integer("fans") != 0 || r.integer("followee") != 0 {
		r.decide("fans or followee is stored: left out, as both are counted in tb_follow")
	}
	birthday := r.date("birthday")
	if birthday == "" && row["birthday"] != "" {
		r.decide("birthday is no date: now empty")
	}
	return r.dated(map[string]any{
		"user_id": r.integer("id"), "city": r.text("city", 64), "introduce": r.text("introduce", 128), "birthday": birthday,
		"gender": r.number("gender", math.MaxInt8), "credits": r.number("credits", math.MaxUint32), "level": r.number("level", model.MaxCount),
	})
}

// date is a column's date as 2026-11-11, or "".
func (r rowReader) date(column string) string {
	if t := r.instant(column); !t.IsZero() {
		return model.Shown(t, r.zone).Format(time.DateOnly)
	}
	date, _, _ := strings.Cut(r.sourceRow[column], " ") // a birthday may be before 1970
	if _, err := time.Parse(time.DateOnly, date); err != nil {
		return ""
	}
	return date
}

// Sign converts a check-in. Rows must come sorted by user and date.
func (c *converter) Sign(row sourceRow) []record {
	r := c.read("tb_sign", row)
	key := [2]string{row["user_id"], r.date("date")}
	switch {
	case key[1] == "" || r.integer("user_id") <= 0:
		r.decide("has no date or no user: left out")
		return nil
	case key == c.lastSign:
		r.decide("repeats a check-in of that day: left out")
		return nil
	}
	c.lastSign = key
	return r.asRecord(map[string]any{"user_id": r.integer("user_id"), "date": key[1], "is_backup": r.number("is_backup", 1)})
}

// Follow converts a follow. Rows must come sorted by their two users.
func (c *converter) Follow(row sourceRow) []record {
	r := c.read("tb_follow", row)
	key := [2]string{row["user_id"], row["follow_user_id"]}
	switch {
	case r.integer("user_id") <= 0 || r.integer("follow_user_id") <= 0 || key[0] == key[1]:
		r.decide("does not name two users: left out")
		return nil
	case key == c.lastFollow:
		r.decide("repeats an earlier follow: left out")
		return nil
	}
	c.lastFollow = key
	return r.asRecord(map[string]any{
		"id": r.integer("id"), "user_id": r.integer("user_id"), "follow_user_id": r.integer("follow_user_id"),
		"create_time": r.timeOr("create_time", undated),
	})
}

// maxImportedPost fits a TEXT column even if every character becomes an entity.
const maxImportedPost = 10_000

// Blog converts a post.
func (c *converter) Blog(row sourceRow) []record {
	r := c.read("tb_blog", row)
	liked := r.number("liked", math.MaxUint32)
	if liked > 0 {
		r.decide("has likes with no record of who gave them: the count is kept")
	}
	return r.dated(map[string]any{
		"id": r.integer("id"), "shop_id": r.reference("shop_id"), "user_id": r.reference("user_id"), "images": r.text("images", 2048),
		"title":   r.harmless("title", 255, model.CleanBlogTitle),
		"content": r.harmless("content", maxImportedPost, model.CleanBlogContent),
		"liked":   liked, "comments": r.number("comments", math.MaxUint32),
	})
}

// Comment converts a comment on a post.
func (c *converter) Comment(row sourceRow) []record {
	r := c.read("tb_blog_comments", row)
	if row["blog"] == "" {
		r.decide("its blog is gone: kept")
	}
	return r.dated(map[string]any{
		"id": r.integer("id"), "user_id": r.reference("user_id"), "blog_id": r.optionalReference("blog_id"),
		"parent_id": r.optionalReference("parent_id"), "answer_id": r.optionalReference("answer_id"),
		"content": r.harmless("content", maxImportedPost, model.CleanBlogContent),
		"liked":   r.number("liked", math.MaxUint32), "status": r.number("status", math.MaxInt8),
	})
}

func (r rowReader) harmless(column string, maxChars int, clean func(string) string) string {
	text := r.text(column, maxChars)
	cleaned := clean(text)
	if cleaned != text {
		r.decide(column + " could act as markup: cleaned as a new post's is")
	}
	return cleaned
}
