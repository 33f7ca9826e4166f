// Package changelog stores who changed what. It can only add rows and read them.
package changelog

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// A transaction stays within one shop or within the global tables, so the log has a table on each side.
const globalTable, voucherTable = "tb_change", "tb_voucher_change"

// Changes is the change log.
type Changes struct{ db *sqldb.DB }

func NewChanges(db *sqldb.DB) *Changes { return &Changes{db} }

// AddGlobal stores a change of the global tables.
func (r *Changes) AddGlobal(tx sqldb.GlobalTx, c model.Change) error {
	return tx.Query().Table(globalTable).Create(&c).Error
}

// AddInShop stores a change of a voucher.
func (r *Changes) AddInShop(tx *sqldb.ShopTx, c model.Change) error {
	return tx.Query().Table(voucherTable).Create(&c).Error
}

// Find returns a page of both tables, newest first.
func (r *Changes) Find(ctx context.Context, query model.ChangeQuery) (list model.List[model.Change], err error) {
	if err := query.Page.CheckDepth(); err != nil {
		return list, err
	}
	// The page is picked from keys alone, since a row's fields may be long.
	type key struct {
		model.Change
		table string
	}
	var keys []key
	upToPage := model.Page{Current: 1, Size: query.Page.Offset() + query.Page.Size}
	for _, table := range []string{voucherTable, globalTable} {
		part, err := sqldb.Paged[model.Change](r.matching(ctx, table, query).Omit("name", "fields"), sqldb.NewestFirst, upToPage)
		if err != nil {
			return list, err
		}
		list.Total += part.Total
		for _, c := range part.Items {
			keys = append(keys, key{c, table})
		}
	}
	slices.SortStableFunc(keys, func(a, b key) int { return b.CreateTime.Compare(a.CreateTime) })
	keys = keys[min(len(keys), query.Page.Offset()):min(len(keys), upToPage.Size)]
	rows := map[string][]model.Change{}
	for table, wanted := range seq.GroupBy(keys, func(k key) string { return k.table }) {
		ids := seq.Map(wanted, func(k key) int64 { return k.ID })
		if rows[table], err = sqldb.All[model.Change](r.db.Read(ctx).Table(table).Where("id IN ?", ids).Order(sqldb.NewestFirst)); err != nil {
			return list, err
		}
	}
	for _, k := range keys {
		list.Items, rows[k.table] = append(list.Items, rows[k.table][0]), rows[k.table][1:]
	}
	return list, nil
}

func (r *Changes) matching(ctx context.Context, table string, query model.ChangeQuery) *gorm.DB {
	filter := model.Change{ShopID: query.ShopID, ActorID: query.ActorID, Subject: query.Subject, SubjectID: query.SubjectID}
	return sqldb.During(r.db.Read(ctx).Table(table).Where(&filter), query.Period)
}
