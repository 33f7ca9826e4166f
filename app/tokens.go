package app

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/voucherd/voucherd/app/wiring"
	"github.com/voucherd/voucherd/config"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/service/account"
)

const (
	maxTokens = 10_000_000
	// tokensPerStep keeps each write short, since a server may be selling meanwhile.
	tokensPerStep = 500
)

// PrintTokens logs in count consecutive phones, creating their users, and writes a token per line.
// With admin it makes them admins; without, their role stays.
func PrintTokens(ctx context.Context, cfg config.Config, out io.Writer, typedPhone string, count int, admin bool) error {
	return inSteps(ctx, cfg, typedPhone, count, func(issuer *account.Issuer, phones []model.Phone) error {
		tokens, err := issuer.LogIn(ctx, admin, phones...)
		if err == nil {
			_, err = io.WriteString(out, strings.Join(tokens, "\n")+"\n")
		}
		return err
	})
}

// DemoteAdmins takes the admin role from count consecutive phones.
func DemoteAdmins(ctx context.Context, cfg config.Config, typedPhone string, count int) error {
	return inSteps(ctx, cfg, typedPhone, count, func(issuer *account.Issuer, phones []model.Phone) error {
		return issuer.Demote(ctx, phones...)
	})
}

// WarnOfAccounts writes a warning if any of count consecutive phones has an account, which may be a real customer's.
func WarnOfAccounts(ctx context.Context, cfg config.Config, warnings io.Writer, typedPhone string, count int) error {
	var accounts int64
	err := inSteps(ctx, cfg, typedPhone, count, func(issuer *account.Issuer, phones []model.Phone) error {
		n, err := issuer.CountAccounts(ctx, phones...)
		accounts += n
		return err
	})
	if err == nil && accounts > 0 {
		_, _ = fmt.Fprintf(warnings, "voucherd: warning: %d of the %d phones already have accounts; the tokens log in as those users\n", accounts, count)
	}
	return err
}

// inSteps opens the database, and passes count consecutive phones to step, a few at a time.
func inSteps(ctx context.Context, cfg config.Config, typedPhone string, count int, step func(*account.Issuer, []model.Phone) error) error {
	first, err := phoneRange(typedPhone, count)
	if err != nil {
		return err
	}
	issuer, closeDB, err := OpenIssuer(ctx, cfg)
	if err != nil {
		return err
	}
	defer func() { _ = closeDB() }()
	for done := 0; done < count; done += tokensPerStep {
		phones := make([]model.Phone, min(tokensPerStep, count-done))
		for i := range phones {
			phones[i] = model.Phone(strconv.FormatInt(first+int64(done+i), 10))
		}
		if err := step(issuer, phones); err != nil {
			return err
		}
	}
	return nil
}

// OpenIssuer connects to the database, for logging users in without a server.
func OpenIssuer(ctx context.Context, cfg config.Config) (_ *account.Issuer, closeDB func() error, err error) {
	db, _, err := openMigrated(ctx, cfg)
	if err != nil {
		return nil, nil, err
	}
	return wiring.NewIssuer(db, cfg.Zone, time.Now), db.Close, nil
}

func phoneRange(typed string, count int) (first int64, err error) {
	phone, err := form.ParseAccountPhone(typed)
	if err != nil {
		return 0, fmt.Errorf("%q is not a mainland China mobile number", typed)
	}
	if count < 1 || count > maxTokens {
		return 0, fmt.Errorf("--count must be from 1 to %d", maxTokens)
	}
	if first, err = strconv.ParseInt(string(phone), 10, 64); err != nil {
		return 0, err
	}
	if _, err := form.ParseAccountPhone(strconv.FormatInt(first+int64(count)-1, 10)); err != nil {
		return 0, fmt.Errorf("--count %d runs past the last mobile number", count)
	}
	return first, nil
}
