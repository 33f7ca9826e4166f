package service

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository"
)

// importBatch bounds an import's memory and transactions, and stays below Vitess's 10,000 rows a result.
const importBatch = 2000

// ErrImportTarget wraps each refusal that only another, empty target can mend.
var ErrImportTarget = errors.New("the target is not empty")

var errOtherSource = fmt.Errorf("%w: it holds a part of another import, whose source had other data or which had other options", ErrImportTarget)

// unneededColumns are hm-dianping's own, and have no counterpart here.
var unneededColumns = []string{"tb_sign.year", "tb_sign.month", "tb_shop_type.create_time", "tb_shop_type.update_time",
	"tb_seckill_voucher.create_time", "tb_seckill_voucher.update_time"}

// Import copies an hm-dianping database. It keeps no position: every run reads
// and converts the whole source, and the target skips the rows that it has.
type Import struct {
	Source    *repository.Source
	Zone      *time.Location
	WallClock bool // sales' windows are wall-clock times in Zone
	// Progress is told of each row of the source that has been converted.
	Progress func()
}

// fingerprint covers all that decides what an import writes.
func (im *Import) fingerprint() string {
	if im.WallClock {
		return im.Source.Fingerprint + " " + im.Zone.String()
	}
	return im.Source.Fingerprint
}

// Check refuses a target that holds anything but this import, and returns how far that has come.
func (im *Import) Check(ctx context.Context, db *repository.DB) (repository.ImportState, error) {
	state, err := db.ImportState(ctx)
	switch {
	case err != nil || state.Fingerprint == im.fingerprint():
		return state, err
	case state.Finished:
		return state, fmt.Errorf("%w: it holds an earlier import", ErrImportTarget)
	case state.Fingerprint != "":
		return state, errOtherSource
	}
	table, err := db.OccupiedTable(ctx)
	if err == nil && table != "" {
		err = fmt.Errorf("%w: %s has rows, perhaps the demo's", ErrImportTarget, table)
	}
	return state, err
}

// Begin keeps servers off a target that Check has passed, until Copy is through.
func (im *Import) Begin(ctx context.Context, db *repository.DB) error {
	standing, err := db.BeginImport(ctx, im.fingerprint())
	if err == nil && standing != im.fingerprint() {
		return errOtherSource
	}
	return err
}

// Copy converts the source and writes it to db. With a nil db it only reports.
func (im *Import) Copy(ctx context.Context, db *repository.DB) (*model.ImportReport, error) {
	c := &model.Converter{Report: model.NewImportReport(im.Source.Rows)}
	if im.WallClock {
		c.SaleZone = im.Zone
	}
	if err := im.copyRecords(ctx, db, c); err != nil {
		return nil, err
	}
	err := copyRows(ctx, im, repository.SourceOrders, db, (*repository.DB).ImportOrders,
		func(row model.SourceRow) []model.ImportedOrder { return []model.ImportedOrder{c.Order(row)} })
	if err != nil {
		return nil, err
	}
	if err := im.remark(ctx, c); err != nil || db == nil {
		return c.Report, err
	}
	return c.Report, db.FinishImport(ctx, im.fingerprint(), c.Report.Written)
}

func (im *Import) copyRecords(ctx context.Context, db *repository.DB, c *model.Converter) error {
	err := im.Source.Each(ctx, repository.SourceOddPhones, func(row model.SourceRow) error {
		c.Contest(row)
		return nil
	})
	if err != nil {
		return err
	}
	if db != nil && im.Source.Rows["tb_shop_type"] > 0 {
		if err := db.ClearShopTypes(ctx); err != nil {
			return err
		}
	}
	for _, step := range []struct {
		query   repository.SourceQuery
		convert func(model.SourceRow) []model.Record
	}{
		{repository.SourceUsers, c.User}, {repository.SourceProfiles, c.Profile}, {repository.SourceSigns, c.Sign},
		{repository.SourceFollows, c.Follow}, {repository.SourceShopTypes, c.ShopType}, {repository.SourceShops, c.Shop},
		{repository.SourceBlogs, c.Blog}, {repository.SourceComments, c.Comment}, {repository.SourceVouchers, c.Voucher},
	} {
		err := copyRows(ctx, im, step.query, db, (*repository.DB).ImportRecords, func(row model.SourceRow) []model.Record {
			records := step.convert(row)
			for _, r := range records {
				c.Report.Written[r.Table]++
			}
			return records
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// copyRows streams a query through convert to write, a batch at a time.
func copyRows[T any](ctx context.Context, im *Import, query repository.SourceQuery, db *repository.DB,
	write func(*repository.DB, context.Context, []T) error, convert func(model.SourceRow) []T,
) error {
	var batch []T
	flush := func() (err error) {
		if db != nil {
			err = write(db, ctx, batch)
		}
		batch = batch[:0]
		return err
	}
	err := im.Source.Each(ctx, query, func(row model.SourceRow) error {
		batch = append(batch, convert(row)...)
		if !row.Gone() {
			im.Progress()
		}
		if len(batch) < importBatch {
			return nil
		}
		return flush()
	})
	if err != nil {
		return err
	}
	return flush()
}

// Rows is how often Copy calls Progress.
func (im *Import) Rows() (rows int64) {
	for table, n := range im.Source.Rows {
		if table != "tb_seckill_voucher" { // read with their vouchers
			rows += n
		}
	}
	return rows
}

func (im *Import) remark(ctx context.Context, c *model.Converter) error {
	report, source := c.Report, im.Source
	report.RemarkOn("Missing in the source, and taken as empty", source.Missing)
	report.RemarkOn("Not hm-dianping's, and not copied",
		slices.DeleteFunc(slices.Clone(source.Foreign), func(name string) bool { return slices.Contains(unneededColumns, name) }))
	if source.Rows["tb_shop_type"] == 0 {
		report.Remark("The source has no shop types, so voucherd's own stay.")
	}
	_, offset := time.Now().In(im.Zone).Zone()
	switch gap := time.Duration(offset)*time.Second - source.UTCOffset; {
	case im.WallClock:
		report.Remark("Sales begin and end at the times that the source shows, read as %s.", im.Zone)
	case gap != 0 && source.Rows["tb_seckill_voucher"] > 0:
		report.Remark("%s is %+g hours from the source's clock. If hm-dianping ran in that zone, its sales' times need --wall-clock.",
			im.Zone, gap.Hours())
	}
	report.Remark("Buyers' balances start at ¥%s in all: only refunds that were still owed to a balance.", model.Yuan(c.Credited))
	report.Remark("Unpaid orders do not expire. Shops have no owner until an admin names one.")
	changed, err := source.Changed(ctx)
	if changed {
		report.Remark("WARNING: the source changed while it was read, and those changes are not included. " +
			"Stop hm-dianping, then import into an empty database.")
	}
	return err
}
