package sale

import (
	"context"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// entrantsPerRead is half of what Vitess allows a result.
const entrantsPerRead = 5000

// Draws is the seeds and results of the sales that go by lot.
type Draws struct{ db *sqldb.DB }

func NewDraws(db *sqldb.DB) *Draws { return &Draws{db} }

// Add stores a new sale's draw.
func (r *Draws) Add(tx *sqldb.ShopTx, d model.Draw) error { return tx.Query().Create(&d).Error }

// Of returns a sale's draw.
func (r *Draws) Of(ctx context.Context, sale model.SaleKey) (*model.Draw, error) {
	return sqldb.One[model.Draw](r.db.Read(ctx).Where(ofSale, sale.ShopID, sale.VoucherID), model.ErrNotADraw)
}

// Due lists draws whose entries have closed, and that no instance is working out. The smallest come first.
func (r *Draws) Due(ctx context.Context, now time.Time, limit int) ([]model.SaleKey, error) {
	return sqldb.All[model.SaleKey](r.db.Read(ctx).Raw("SELECT s.shop_id, s.voucher_id FROM "+
		r.db.JoinInOrder(r.db.WithIndex("tb_seckill_voucher s", "ix_sale_draw"), "tb_draw d")+` ON d.voucher_id = s.voucher_id AND d.shop_id = s.shop_id
		WHERE s.draw_step IN (?, ?) AND s.end_time <= ? AND (d.busy_until IS NULL OR d.busy_until <= ?) ORDER BY s.waiting LIMIT ?`,
		model.TakingEntries, model.EntriesClosed, now, now, limit))
}

// Claim makes a locked sale's draw busy until the given time, and reports false if it is busy already.
func (r *Draws) Claim(tx *sqldb.ShopTx, voucherID int64, now, until time.Time) (bool, error) {
	claimed := tx.ShopRows().Model(&model.Draw{}).Where("voucher_id = ? AND (busy_until IS NULL OR busy_until <= ?)", voucherID, now).Update("busy_until", until)
	return claimed.RowsAffected > 0, claimed.Error
}

// KeepBusy moves the end of a claim.
func (r *Draws) KeepBusy(ctx context.Context, sale model.SaleKey, until time.Time) error {
	return r.db.Write(ctx).Model(&model.Draw{}).Where(ofSale, sale.ShopID, sale.VoucherID).Update("busy_until", until).Error
}

// MoreEntrants adds the next of a sale's entries to those that were read so far. It adds none at the end.
func (r *Draws) MoreEntrants(ctx context.Context, sale model.SaleKey, entrants []model.Entrant) ([]model.Entrant, error) {
	var userID int64
	if len(entrants) > 0 {
		userID = entrants[len(entrants)-1].UserID
	}
	var ticket string
	q := r.db.Read(ctx).Raw("SELECT user_id, ticket FROM "+r.db.WithPrimaryKey("tb_line_entry")+" WHERE "+ofSale+" AND user_id > ? ORDER BY user_id LIMIT ?",
		sale.ShopID, sale.VoucherID, userID, entrantsPerRead)
	err := sqldb.EachRow(q, []any{&userID, &ticket}, func() { entrants = append(entrants, model.NewEntrant(userID, ticket)) })
	return entrants, err
}

// FinishAtCommit stores a draw's digest and time when the transaction commits.
func (r *Draws) FinishAtCommit(tx *sqldb.ShopsTx, d *model.Draw, now time.Time) {
	tx.DeferToCommit(sqldb.Statement{SQL: "UPDATE tb_draw SET digest = ?, draw_time = ? WHERE " + ofSale, Args: []any{d.Digest, now, d.ShopID, d.VoucherID}})
}
