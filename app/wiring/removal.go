package wiring

import (
	accountrepo "github.com/voucherd/voucherd/repository/account"
	communityrepo "github.com/voucherd/voucherd/repository/community"
	idempotencyrepo "github.com/voucherd/voucherd/repository/idempotency"
	messagerepo "github.com/voucherd/voucherd/repository/message"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	outboxrepo "github.com/voucherd/voucherd/repository/outbox"
	"github.com/voucherd/voucherd/service/account"
	"github.com/voucherd/voucherd/service/idempotency"
	"github.com/voucherd/voucherd/service/order"
	"github.com/voucherd/voucherd/service/removal"
)

// wireRemoval builds the services that see users out. A subject that keeps personal data lists its step here.
func (b *builder) wireRemoval() {
	parts := removal.FollowUps{Outbox: outboxrepo.NewOutbox(b.DB), People: b.People, Clock: b.Clock, Log: b.Log}
	deleter := account.NewDeleter(b.users, accountrepo.NewTokens(b.DB), b.Admins, b.Phones, b.revoker, b.Clock)
	held := orderrepo.NewHoldings(b.DB)
	holdings := order.NewHoldings(held, b.orders, b.shops, b.Orders)
	b.Banisher = removal.NewBanisher(parts, b.Bans, b.Lines.LeaveAll)
	b.Deletions = removal.NewDeletions(parts, deleter, holdings, b.Staff,
		b.Lines.LeaveAll,
		holdings.Release, // after the lines, which may just have given an order
		b.Staff.Forget,
		messagerepo.NewReminders(b.DB).Forget,
		communityrepo.NewBlogs(b.DB).Erase,
		communityrepo.NewFollows(b.DB).Erase,
		communityrepo.NewProfiles(b.DB).Erase,
		b.Uploads.Erase,
		held.ForgetPayer,
		idempotency.NewScrubber(idempotencyrepo.NewTables(b.DB), held.ServedBy).Scrub,
	)
	b.kinds = append(b.kinds, b.Banisher.Kind(), b.Deletions.Kind())
}
