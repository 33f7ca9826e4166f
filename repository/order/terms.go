package order

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

const (
	// maxKeptTerms bounds the memory of the versions that are kept, to about 30 MiB if each is as large as it may be.
	maxKeptTerms = 2048
	// keptTermsLife is for upgrades: an instance of schema 3 edits a voucher's rules in place.
	keptTermsLife = time.Minute
	// termsPerRead takes a whole batch, and keeps a condition within the depth that SQLite allows.
	termsPerRead = 512
)

type termsKey struct{ voucherID, version int64 }

func termsKeyOf(o *model.Order) termsKey { return termsKey{o.VoucherID, o.TermsVersion} }

// keptTerms spares a crowd's requests the read of their terms, since a version never changes.
type keptTerms struct {
	mu    sync.Mutex
	byKey map[termsKey]*model.Terms
	since time.Time
}

// fill gives the orders the terms that are kept, and returns the other orders.
func (k *keptTerms) fill(orders []model.Order) (lacking []*model.Order) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(k.byKey) > maxKeptTerms || time.Since(k.since) > keptTermsLife {
		k.byKey, k.since = map[termsKey]*model.Terms{}, time.Now()
	}
	for i := range orders {
		if orders[i].Terms = k.byKey[termsKeyOf(&orders[i])]; orders[i].Terms == nil {
			lacking = append(lacking, &orders[i])
		}
	}
	return lacking
}

func (k *keptTerms) add(read map[termsKey]*model.Terms) {
	k.mu.Lock()
	defer k.mu.Unlock()
	maps.Copy(k.byKey, read)
}

// AddTerms gives each order the terms under which it was bought. Orders does that for all that it returns.
func (r *Orders) AddTerms(ctx context.Context, orders []model.Order) error {
	for some := range slices.Chunk(r.terms.fill(orders), termsPerRead) {
		read, err := r.readTerms(ctx, some)
		if err != nil {
			return err
		}
		r.terms.add(read)
		for _, o := range some {
			o.Terms = cmp.Or(read[termsKeyOf(o)], &model.Terms{}) // if its voucher is gone, the audit says so
		}
	}
	return nil
}

// readTerms reads the vouchers' rows first. An edit stores the version that it replaces, so one that has left them is then among the past ones.
func (r *Orders) readTerms(ctx context.Context, orders []*model.Order) (map[termsKey]*model.Terms, error) {
	versions, shops := map[int64][]int64{}, make([]int64, len(orders))
	for i, o := range orders {
		if shops[i] = o.ShopID; !slices.Contains(versions[o.VoucherID], o.TermsVersion) {
			versions[o.VoucherID] = append(versions[o.VoucherID], o.TermsVersion)
		}
	}
	read := map[termsKey]*model.Terms{}
	vouchers, err := sqldb.All[model.Voucher](r.db.Read(ctx).Where(sqldb.OfShops(shops) + " AND id IN " + sqldb.IDList(slices.Collect(maps.Keys(versions)))))
	for _, v := range vouchers {
		v.Normalize()
		read[termsKey{v.ID, v.TermsVersion}] = new(v.Terms)
		if slices.Equal(versions[v.ID], []int64{v.TermsVersion}) {
			delete(versions, v.ID)
		}
	}
	if err != nil || len(versions) == 0 {
		return read, err
	}
	past, err := sqldb.All[model.PastTerms](r.db.Read(ctx).Where(sqldb.OfShops(shops) + " AND " + sqldb.Pairs("voucher_id", "terms_version", versions)))
	for i, p := range past {
		read[termsKey{p.VoucherID, p.TermsVersion}] = &past[i].Terms
	}
	return read, err
}
