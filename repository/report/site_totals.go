package report

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

const (
	// resultRows is the most that one statement on many shops returns. Vitess allows 10,000.
	resultRows = 8000
	// shopsPerTurn keeps a turn short, so that other reports get theirs.
	shopsPerTurn = 200
	// gapsPerRead is few enough for every planner to read each gap by the index, and for one step's sums to fit a result.
	gapsPerRead = 100
)

// Gain is what a shop did in one step of a list of times. Step i ends at time i, so step 0 is all that came before the first.
type Gain struct {
	ShopID int64
	Step   int
	model.Totals
}

// EachGain is TotalsBefore for many shops, as differences and without branches. It leaves out the steps in which a shop did nothing.
// A statement serves many shops and all the times, which must rise.
func (r *Reports) EachGain(ctx context.Context, shopIDs []int64, times []time.Time, use func(Gain)) error {
	for some := range slices.Chunk(shopIDs, min(shopsPerTurn, resultRows/len(times))) {
		gains, err := sqldb.InReport(ctx, r.db, sqldb.NoShop, func(q *gorm.DB) ([]Gain, error) { return siteReader{r.db, q, times}.gains(some) })
		if err != nil {
			return err
		}
		for _, gain := range gains {
			use(gain)
		}
	}
	return nil
}

// siteReader starts statements on the rows of many shops.
type siteReader struct {
	db    *sqldb.DB
	q     *gorm.DB
	times []time.Time
}

func (r siteReader) gains(shopIDs []int64) (gains []Gain, err error) {
	spans, err := r.spans(shopIDs)
	if err != nil {
		return nil, err
	}
	var gaps []gap
	for _, id := range shopIDs {
		gaps = append(gaps, r.gapsBetween(id, spans[id])...)
	}
	inGaps := map[shopStep]model.Totals{}
	for some := range slices.Chunk(gaps, gapsPerRead) {
		if err := r.sumGaps(some, 0, len(r.times)-1, inGaps); err != nil {
			return nil, err
		}
	}
	for _, id := range shopIDs {
		gains = append(gains, r.gainsOf(id, spans[id], inGaps)...)
	}
	return gains, nil
}

// spans returns for each shop and step the span that spares reading the rows up to its end, if there is one:
// for the first and the last step the latest that has ended, and for the others one that ends with the step.
func (r siteReader) spans(shopIDs []int64) (map[int64]map[int]span, error) {
	const columns = "s.shop_id, s.end_time, s.orders, s.flows"
	ofShops := sqldb.OfShops(shopIDs)
	lastBy := func(t time.Time) *gorm.DB {
		return r.q.Raw("SELECT "+columns+" FROM (SELECT shop_id, MAX(end_time) AS end_time FROM tb_span WHERE "+ofShops+" AND end_time <= ? GROUP BY shop_id) l"+
			" JOIN tb_span s ON s.shop_id = l.shop_id AND s.end_time = l.end_time", t)
	}
	byShop := map[int64]map[int]span{}
	for _, id := range shopIDs {
		byShop[id] = map[int]span{}
	}
	for _, q := range []*gorm.DB{
		lastBy(r.times[len(r.times)-1]), lastBy(r.times[0]),
		r.q.Raw("SELECT "+columns+" FROM tb_span s WHERE "+ofShops+" AND end_time IN ?", r.times),
	} {
		spans, err := scanSpans(q)
		if err != nil {
			return nil, err
		}
		for _, s := range spans {
			step, _ := slices.BinarySearchFunc(r.times, s.EndTime, time.Time.Compare)
			byShop[s.ShopID][step] = s
		}
	}
	return byShop, nil
}

// scanSpans does without GORM's reflection and its JSON decoder, which would take most of a large site's time.
func scanSpans(q *gorm.DB) (spans []span, failure error) {
	var s span
	var flows sql.RawBytes
	err := sqldb.EachRow(q, []any{&s.ShopID, &s.EndTime, &s.Orders, &flows}, func() {
		s.Flows = make([]model.Flow, 0, len(s.Flows))
		failure = cmp.Or(failure, json.Unmarshal(flows, &s.Flows))
		spans = append(spans, s)
	})
	return spans, cmp.Or(err, failure)
}

func (r siteReader) gainsOf(shopID int64, spans map[int]span, inGaps map[shopStep]model.Totals) (gains []Gain) {
	var before model.Totals
	for step := range r.times {
		s, summed := spans[step]
		rest, read := inGaps[shopStep{shopID, step}]
		if !summed && !read {
			continue
		}
		after := before
		if summed {
			after = s.totals()
		}
		if read {
			after = after.Plus(rest)
		}
		gains, before = append(gains, Gain{shopID, step, after.Minus(before)}), after
	}
	return gains
}
