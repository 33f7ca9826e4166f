package app

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository"
	"github.com/voucherd/voucherd/service"
)

// Demo is how to get into the demo data. Its tokens are new at each start.
type Demo struct {
	VoucherID                          int64 // a running flash sale
	AdminToken, OwnerToken, BuyerToken string
}

const (
	// demoSetting holds the running sale's ID. Only a database that the demo
	// filled has it, so a real one never gets the demo's admin.
	demoSetting = "demo_voucher"
	// demoClaim is taken by the one instance that fills the database, or by an import.
	demoClaim   = "demo_claim"
	importClaim = "import"
)

// The demo's users, by the end of their phones. The crowd's follow.
const (
	demoAdmin = iota + 1
	demoOwner
	demoCashier
	demoBuyer
	demoCrowd = 100
)

func demoPhone(n int) model.Phone {
	return model.Phone(fmt.Sprintf("%s%04d", model.DemoPhonePrefix, n))
}

func startDemo(ctx context.Context, deps service.Deps) (*Demo, error) {
	hasShops, err := deps.DB.HasShops(ctx)
	if err != nil {
		return nil, err
	}
	if !hasShops {
		// It takes seconds, and a Ctrl-C must not leave half of it behind.
		if err := fillDemo(context.WithoutCancel(ctx), deps); err != nil {
			return nil, err
		}
	}
	voucher, err := deps.DB.Setting(ctx, demoSetting)
	if err != nil {
		return nil, err
	}
	if voucher == "" {
		return nil, warnOfHalfDemo(ctx, deps)
	}
	now := model.Stored(deps.Clock())
	admins, err := service.IssueTokens(ctx, deps.DB, now, true, demoPhone(demoAdmin))
	if err != nil {
		return nil, err
	}
	others, err := service.IssueTokens(ctx, deps.DB, now, false, demoPhone(demoOwner), demoPhone(demoBuyer))
	if err != nil {
		return nil, err
	}
	id, err := strconv.ParseInt(voucher, 10, 64)
	return &Demo{VoucherID: id, AdminToken: admins[0], OwnerToken: others[0], BuyerToken: others[1]}, err
}

func warnOfHalfDemo(ctx context.Context, deps service.Deps) error {
	claim, err := deps.DB.Setting(ctx, demoClaim)
	if claim != "" && claim != importClaim {
		deps.Log.Warn("the demo's data is unfinished; unless another instance is filling it in, start on an empty data_dir or database")
	}
	return err
}

// fillDemo plays a week of trade through the real services. They run on a
// scratch Redis whose clock is set back, so that order IDs carry their day.
func fillDemo(ctx context.Context, deps service.Deps) error {
	claim := strconv.FormatInt(time.Now().UnixNano(), 10)
	if winner, err := deps.DB.SettleSetting(ctx, demoClaim, claim); err != nil || winner != claim {
		return err
	}
	scratch, cfg, err := startEmbeddedRedis()
	if err != nil {
		return err
	}
	defer scratch.Close()
	if deps.Redis, err = repository.OpenRedis(ctx, cfg); err != nil {
		return err
	}
	defer func() { _ = deps.Redis.Close() }()

	p := &play{ctx: ctx, db: deps.DB, zone: deps.Config.Zone, end: model.Stored(deps.Clock()), redis: scratch}
	deps.Clock, deps.Metrics = func() time.Time { return p.now }, prometheus.NewRegistry()
	if p.Services, err = service.New(ctx, deps); err != nil {
		return err
	}
	defer p.Close()
	sale := p.run()
	if p.err != nil {
		return p.err
	}
	_, err = deps.DB.SettleSetting(ctx, demoSetting, strconv.FormatInt(sale, 10))
	return err
}
