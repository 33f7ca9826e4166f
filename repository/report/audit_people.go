package report

import (
	"context"
	"fmt"
	"time"

	"github.com/voucherd/voucherd/model"
)

// erasedWithin is ample time for the outbox to erase a deleted account.
const erasedWithin = time.Hour

// leftOf is the condition that a table has a row of user u.
func leftOf(table, column string) string {
	return "EXISTS (SELECT 1 FROM " + table + " x WHERE x." + column + " = u.id)"
}

// Each query is a condition on a user u.
var peopleChecks = []check{
	{"user %d is banned or deleted, and is logged in or an admin",
		"(u.ban_time IS NOT NULL OR u.delete_time IS NOT NULL) AND (u.is_admin = 1 OR " + leftOf("tb_user_token", "user_id") + ")"},
	{"user %d is deleted, and still has a phone, a password, a name or an icon",
		"u.delete_time IS NOT NULL AND (u.phone NOT LIKE '#%' OR u.password <> '' OR u.nick_name <> @nameless OR u.icon <> '')"},
	{"user %d was deleted over an hour ago, and still has a blog, a picture, a profile, a like, a follow or a post at a shop",
		"u.delete_time < @erasedBy AND (" + leftOf("tb_blog", "user_id") + " OR " + leftOf("tb_upload", "user_id") +
			" OR " + leftOf("tb_user_info", "user_id") + " OR " + leftOf("tb_blog_like", "user_id") + " OR " + leftOf("tb_follow", "user_id") +
			" OR " + leftOf("tb_shop_staff", "user_id") + " OR " + leftOf("tb_shop_actor", "actor_id") + ")"},
}

// AuditPeople checks that bans and deletions have taken effect, and returns a line for each breach.
func (r *Reports) AuditPeople(ctx context.Context, now time.Time) (findings []string, err error) {
	values := map[string]any{"nameless": model.DeletedNickName, "erasedBy": model.Stored(now.Add(-erasedWithin)), "limit": maxFindings}
	for _, c := range peopleChecks {
		var ids []int64
		if err := r.db.Report(ctx).Raw("SELECT u.id FROM tb_user u WHERE "+c.query+" LIMIT @limit", values).Scan(&ids).Error; err != nil {
			return nil, fmt.Errorf("check whether %q: %w", c.finding, err)
		}
		for _, id := range ids {
			findings = append(findings, fmt.Sprintf(c.finding, id))
		}
	}
	return findings, nil
}
