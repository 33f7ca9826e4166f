package report

import (
	"context"
	"slices"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	reportrepo "github.com/voucherd/voucherd/repository/report"
	"github.com/voucherd/voucherd/service/account"
)

// HeldBalances lists the prepaid money that an actor's shop still owes its buyers.
type HeldBalances struct {
	reports *reportrepo.Reports
	people  *account.Directory
}

func NewHeldBalances(reports *reportrepo.Reports, people *account.Directory) *HeldBalances {
	return &HeldBalances{reports, people}
}

// List returns a page of the balances above zero, largest first, and the sum of them all.
func (s *HeldBalances) List(ctx context.Context, actor model.Actor, page model.Page) (list model.SummedList[model.HeldBalance], err error) {
	rows, err := s.reports.HeldBalances(ctx, actor.ShopID, page)
	if err != nil {
		return list, err
	}
	list.Total, list.Sum = rows.Total, rows.Sum
	list.Items, err = s.named(ctx, rows.Items)
	return list, err
}

// Export hands all that List would list to write, a page at a time.
func (s *HeldBalances) Export(ctx context.Context, actor model.Actor, write func([]model.HeldBalance) error) error {
	rows, err := s.reports.AllHeldBalances(ctx, actor.ShopID)
	if err != nil {
		return err
	}
	for page := range slices.Chunk(rows, exportPage) {
		balances, err := s.named(ctx, page)
		if err != nil {
			return err
		}
		if err := write(balances); err != nil {
			return err
		}
	}
	return nil
}

func (s *HeldBalances) named(ctx context.Context, rows []reportrepo.Balance) ([]model.HeldBalance, error) {
	buyers, err := s.people.Users(ctx, seq.Map(rows, func(b reportrepo.Balance) int64 { return b.UserID }))
	return seq.Map(rows, func(b reportrepo.Balance) model.HeldBalance {
		return model.HeldBalance{Buyer: buyers[b.UserID].Person(), Amount: b.Amount}
	}), err
}
