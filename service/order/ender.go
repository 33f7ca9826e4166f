package order

import (
	"context"
	"slices"

	"github.com/voucherd/voucherd/model"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	"github.com/voucherd/voucherd/service/stage"
)

// ordersPerStretch is a few transactions, after which other vouchers get their turn.
const ordersPerStretch = 8 * sweepBatch

// Ender cancels and refunds the orders of withdrawn vouchers. It checks each under its lock, so nothing is done twice.
type Ender struct {
	orders     *orderrepo.Orders
	mover      *Mover
	precedence *stage.Precedence
}

func NewEnder(orders *orderrepo.Orders, mover *Mover, stages *stage.Set) *Ender {
	return &Ender{orders, mover, &stages.Precedence}
}

// End ends the open orders of one stretch. It returns the last order that it saw if more may follow, and otherwise 0.
func (s *Ender) End(ctx context.Context, e model.Ending, stretch model.Stretch) (past int64, err error) {
	orders, err := s.orders.InStretch(ctx, stretch, ordersPerStretch)
	if err != nil {
		return 0, err
	}
	if len(orders) == ordersPerStretch {
		past = int64(orders[len(orders)-1].ID)
	}
	open := slices.DeleteFunc(orders, func(o orderrepo.Brief) bool { return !o.Status.Open() })
	for some := range slices.Chunk(open, sweepBatch) {
		s.precedence.GiveWay()
		err := s.mover.endAll(ctx, some, func(tx *Tx, order model.Order) error {
			_, err := tx.end(order, withdrawalAct(e))
			return err
		})
		if err != nil {
			return 0, err
		}
	}
	return past, nil
}

func withdrawalAct(e model.Ending) model.Act {
	return model.Act{ActorID: e.ActorID, Reason: e.Reason, Withdrawn: true}
}

// end cancels an unpaid order, refunds a paid one, and leaves any other as it is. act says who does it, and why.
func (tx *Tx) end(order model.Order, act model.Act) (model.Order, error) {
	if !order.Status.Open() {
		return order, nil
	}
	if act.Move, act.Now = model.MoveRefund, tx.Now; order.Status == model.Unpaid {
		act.Move = model.MoveCancel
	}
	return tx.Move(order, act)
}

// endIfWithdrawn is for an order that has just become open again, which its voucher's withdrawal may have passed by.
func (tx *Tx) endIfWithdrawn(order model.Order) (model.Order, error) {
	e, err := tx.withdrawal()
	if err != nil || e == nil {
		return order, err
	}
	return tx.end(order, withdrawalAct(*e))
}
