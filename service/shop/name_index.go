package shop

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
)

const (
	// lateEdits and lateShops make each read of changes overlap the last one. An edit commits a while after
	// its update time, instances' clocks differ, and new shops do not commit in the order of their IDs.
	lateEdits = 10 * time.Second
	lateShops = 200
	// namesPerRead keeps a result within Vitess's limit.
	namesPerRead = 8000
)

// nameIndex keeps every shop's folded name in memory, because the stores' collations disagree on width and accents.
// Each search first asks SQL what has changed, so it finds what any instance has written, of any release.
type nameIndex struct {
	shops  *shoprepo.Shops
	clock  model.Clock
	latest atomic.Pointer[foldedNames]
}

// foldedNames is the names as of one moment, in order of ID. It is never changed.
type foldedNames struct {
	names []shoprepo.Name
	asOf  time.Time
}

// search returns the IDs of one page of the shops whose name holds text, when both are folded.
func (x *nameIndex) search(ctx context.Context, text string, withClosed bool, page model.Page) (ids []int64, err error) {
	known := x.latest.Load()
	current, err := x.catchUp(ctx, known)
	if err != nil {
		return nil, err
	}
	x.latest.CompareAndSwap(known, current)

	text, skip := form.Fold(text), page.Offset()
	for _, shop := range current.names {
		switch {
		case len(ids) == page.Size || text == "": // a lone accent folds to nothing, which every name holds
			return ids, nil
		case !strings.Contains(shop.Name, text) || shop.Closed && !withClosed:
		case skip > 0:
			skip--
		default:
			ids = append(ids, shop.ID)
		}
	}
	return ids, nil
}

// reload reads every name afresh, which also finds a change that left no trace, such as one made by hand in SQL.
func (x *nameIndex) reload(ctx context.Context) error {
	all, err := x.catchUp(ctx, nil)
	if err == nil {
		x.latest.Store(all)
	}
	return err
}

// catchUp returns the known names, which may be nil, with the changes since then.
func (x *nameIndex) catchUp(ctx context.Context, known *foldedNames) (*foldedNames, error) {
	current := &foldedNames{asOf: x.clock.Now()}
	change := shoprepo.NameChange{Since: current.asOf}
	if known != nil && len(known.names) > 0 {
		current.names = known.names
		change = shoprepo.NameChange{Since: known.asOf.Add(-lateEdits), AboveID: known.names[len(known.names)-1].ID - lateShops}
	}
	var changed []shoprepo.Name
	for after := int64(0); ; {
		read, err := x.shops.Names(ctx, change, after, namesPerRead)
		if err != nil {
			return nil, err
		}
		for _, shop := range read {
			after, shop.Name = shop.ID, form.Fold(shop.Name)
			if i, ok := slices.BinarySearchFunc(current.names, shop, byID); !ok || current.names[i] != shop {
				changed = append(changed, shop)
			}
		}
		if len(read) < namesPerRead {
			break
		}
	}
	current.names = merged(current.names, changed)
	return current, nil
}

func byID(a, b shoprepo.Name) int { return cmp.Compare(a.ID, b.ID) }

// merged returns the names with the changed ones put in. Both are in order of ID, and neither is written to.
func merged(names, changed []shoprepo.Name) []shoprepo.Name {
	if len(changed) == 0 {
		return names
	}
	all := make([]shoprepo.Name, 0, len(names)+len(changed))
	for _, shop := range changed {
		i, replaces := slices.BinarySearchFunc(names, shop, byID)
		all = append(append(all, names[:i]...), shop)
		if replaces {
			i++
		}
		names = names[i:]
	}
	return append(all, names...)
}
