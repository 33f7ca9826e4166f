package importer

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/voucherd/voucherd/model"
)

// importBatch bounds an import's memory and transactions, and stays below Vitess's 10,000 rows a result.
const importBatch = 2000

// unneededColumns are hm-dianping's own, and have no counterpart here.
var unneededColumns = []string{"tb_sign.year", "tb_sign.month", "tb_shop_type.create_time", "tb_shop_type.update_time",
	"tb_seckill_voucher.create_time", "tb_seckill_voucher.update_time"}

// fingerprint covers all that decides what an import writes.
func (im *Import) fingerprint() string {
	fingerprint := im.source.Fingerprint
	if im.opts.WallClock {
		fingerprint += " " + im.opts.Zone.String()
	}
	if len(im.source.Columns(func(c column) bool { return c.reading.zoned })) > 0 {
		fingerprint += " in " + im.opts.Zone.String()
	}
	return fingerprint
}

// copyTo converts the source and writes it to db. With a nil db it only reports.
func (im *Import) copyTo(ctx context.Context, db *target) (*report, error) {
	c := &converter{Report: newReport(im.source.Rows), Zone: im.opts.Zone}
	if err := im.copyRecords(ctx, db, c); err != nil {
		return nil, err
	}
	err := copyRows(ctx, im, ordersQuery, db, (*target).writeOrders,
		func(row sourceRow) []importedOrder { return []importedOrder{c.Order(row)} })
	if err != nil {
		return nil, err
	}
	if err := im.addRemarks(ctx, c); err != nil || db == nil {
		return c.Report, err
	}
	return c.Report, db.recordFinished(ctx, im.fingerprint(), c.Report.Written)
}

func (im *Import) copyRecords(ctx context.Context, db *target, c *converter) error {
	err := im.source.Each(ctx, oddPhonesQuery, func(row sourceRow) error {
		c.NoteOddPhone(row)
		return nil
	})
	if err != nil {
		return err
	}
	if db != nil && im.source.Rows["tb_shop_type"] > 0 {
		if err := db.clearShopTypes(ctx); err != nil {
			return err
		}
	}
	for _, step := range []struct {
		query   sourceQuery
		convert func(sourceRow) []record
	}{
		{usersQuery, c.User}, {profilesQuery, c.Profile}, {signsQuery, c.Sign},
		{followsQuery, c.Follow}, {shopTypesQuery, c.ShopType}, {shopsQuery, c.Shop},
		{blogsQuery, c.Blog}, {commentsQuery, c.Comment}, {vouchersQuery, c.Voucher},
	} {
		err := copyRows(ctx, im, step.query, db, (*target).writeRecords, func(row sourceRow) []record {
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
func copyRows[T any](ctx context.Context, im *Import, query sourceQuery, db *target,
	write func(*target, context.Context, []T) error, convert func(sourceRow) []T,
) error {
	var batch []T
	flush := func() (err error) {
		if db != nil {
			err = write(db, ctx, batch)
		}
		batch = batch[:0]
		return err
	}
	err := im.source.Each(ctx, query, func(row sourceRow) error {
		batch = append(batch, convert(row)...)
		if !row.Gone() {
			im.progress()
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

// rowCount is how often copyTo calls progress.
func (im *Import) rowCount() (rows int64) {
	for table, n := range im.source.Rows {
		if table != "tb_seckill_voucher" { // read with their vouchers
			rows += n
		}
	}
	return rows
}

func (im *Import) addRemarks(ctx context.Context, c *converter) error {
	report, source := c.Report, im.source
	report.RemarkOn("Missing in the source, and taken as empty", source.Missing)
	report.RemarkOn("Not hm-dianping's, and not copied",
		slices.DeleteFunc(slices.Clone(source.Foreign), func(name string) bool { return slices.Contains(unneededColumns, name) }))
	for _, c := range source.Columns(func(c column) bool { return c.reading.says != "" }) {
		report.Remark("%s is %s: read as %s.", c, c.fullType, strings.ReplaceAll(c.reading.says, "the business zone", im.opts.Zone.String()))
	}
	if source.Rows["tb_shop_type"] == 0 {
		report.Remark("The source has no shop types, so voucherd's own stay.")
	}
	_, offset := time.Now().In(im.opts.Zone).Zone()
	switch gap := time.Duration(offset)*time.Second - source.UTCOffset; {
	case len(source.Columns(column.isSaleTimestamp)) == 0:
	case im.opts.WallClock:
		report.Remark("Sales begin and end at the times that the source shows, read as %s.", im.opts.Zone)
	case gap != 0 && source.Rows["tb_seckill_voucher"] > 0:
		report.Remark("%s is %+g hours from the source's clock. If hm-dianping ran in that zone, its sales' times need --wall-clock.",
			im.opts.Zone, gap.Hours())
	}
	report.Remark("Buyers' balances start at ¥%s in all: only refunds that were still owed to a balance.", model.Yuan(c.Credited))
	if c.Stranded.Count > 0 {
		report.Remark("%d paid and unused orders, of ¥%s in all, are in stand-in shops. No other shop can redeem them, "+
			"and a refund to a balance can be spent only there.", c.Stranded.Count, model.Yuan(c.Stranded.Amount))
	}
	report.Remark("Each order has its voucher's present price, since hm-dianping stores no other.")
	report.Remark("Unpaid orders do not expire. Shops have no owner until an admin names one.")
	changed, err := source.Changed(ctx)
	if changed {
		report.Remark("WARNING: the source changed while it was read, and those changes are not included. " +
			"Stop hm-dianping, then import into an empty database.")
	}
	return err
}
