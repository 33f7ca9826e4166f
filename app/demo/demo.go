// Package demo fills an empty database with made-up shops and a week of trade.
package demo

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/voucherd/voucherd/app/wiring"
	"github.com/voucherd/voucherd/config"
	"github.com/voucherd/voucherd/model"
	accountrepo "github.com/voucherd/voucherd/repository/account"
	"github.com/voucherd/voucherd/repository/cache"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Access is how to get into the demo data. Its tokens are new at each start.
type Access struct {
	VoucherID                          int64 // a running flash sale
	AdminToken, OwnerToken, BuyerToken string
}

const (
	// saleIDName names the stored value with the running sale's ID. Only a database that the demo
	// filled has it, so a real one never gets the demo's admin.
	saleIDName = "demo_voucher"
	// claimName names the stored value that is set by the one instance that fills the database, or by an import.
	claimName   = "demo_claim"
	importClaim = "import"
)

// The demo's users, by the last digits of their phones.
const (
	adminNumber = iota + 1
	ownerNumber
	cashierNumber
	buyerNumber
	firstOfLines = 50
	firstOfCrowd = 100
)

func phone(n int) model.Phone {
	return model.Phone(fmt.Sprintf("%s%04d", model.DemoPhonePrefix, n))
}

// KeepOut makes sure that the demo never fills this database, even while it has no shops.
func KeepOut(ctx context.Context, db *sqldb.DB) error {
	_, err := db.StoreValueOnce(ctx, claimName, importClaim)
	return err
}

// Start fills the database if it has no shops, and logs the demo's users in.
// It returns nil if the database holds something else than the demo.
func Start(ctx context.Context, parts wiring.Parts) (*Access, error) {
	hasShops, err := shoprepo.NewShops(parts.DB).Any(ctx)
	if err != nil {
		return nil, err
	}
	if !hasShops {
		// It takes seconds, and a Ctrl-C must not leave half of it behind.
		if err := fill(context.WithoutCancel(ctx), parts); err != nil {
			return nil, err
		}
	}
	voucher, err := parts.DB.StoredValue(ctx, saleIDName)
	if err != nil {
		return nil, err
	}
	if voucher == "" {
		return nil, warnIfUnfinished(ctx, parts)
	}
	access := &Access{}
	if access.VoucherID, err = strconv.ParseInt(voucher, 10, 64); err != nil {
		return nil, err
	}
	return access, access.logIn(ctx, parts)
}

// logIn gives a demo user who was banned no token, so that trying a ban out does not keep the server from starting.
func (a *Access) logIn(ctx context.Context, parts wiring.Parts) error {
	issuer := wiring.NewIssuer(parts.DB, parts.Config.Zone, parts.Clock)
	for number, token := range map[int]*string{adminNumber: &a.AdminToken, ownerNumber: &a.OwnerToken, buyerNumber: &a.BuyerToken} {
		switch tokens, err := issuer.LogIn(ctx, number == adminNumber, phone(number)); {
		case errors.Is(err, model.ErrBanned):
			parts.Log.Warn("a demo user is banned, so their link logs nobody in", "phone", phone(number).Masked())
		case err != nil:
			return err
		default:
			*token = tokens[0]
		}
	}
	return nil
}

func warnIfUnfinished(ctx context.Context, parts wiring.Parts) error {
	claim, err := parts.DB.StoredValue(ctx, claimName)
	if claim != "" && claim != importClaim {
		parts.Log.Warn("the demo's data is unfinished; unless another instance is filling it in, start on an empty data_dir or database")
	}
	return err
}

// fill plays a week of trade through the real services. They run on a
// scratch Redis whose clock is set back, so that order IDs carry their day.
func fill(ctx context.Context, parts wiring.Parts) error {
	claim := strconv.FormatInt(time.Now().UnixNano(), 10)
	if winner, err := parts.DB.StoreValueOnce(ctx, claimName, claim); err != nil || winner != claim {
		return err
	}
	scratch, err := cache.StartEmbedded()
	if err != nil {
		return err
	}
	defer scratch.Close()
	parts.Metrics = prometheus.NewRegistry()
	if parts.Redis, err = cache.Open(ctx, scratch.Config, parts.Log, parts.Metrics); err != nil {
		return err
	}
	defer func() { _ = parts.Redis.Close() }()

	parts.Config.Webhook = config.Webhook{} // nobody is to be told of a past that is made up
	p := &play{ctx: ctx, users: accountrepo.NewUsers(parts.DB), zone: parts.Config.Zone, end: parts.Clock.Now(), redis: scratch}
	parts.Clock = func() time.Time { return p.now }
	if p.Services, err = wiring.Build(ctx, parts); err != nil {
		return err
	}
	defer p.Close()
	sale := p.run()
	if p.err != nil {
		return p.err
	}
	_, err = parts.DB.StoreValueOnce(ctx, saleIDName, strconv.FormatInt(sale, 10))
	return err
}
