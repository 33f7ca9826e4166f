package idempotency

import (
	"database/sql"

	"github.com/voucherd/voucherd/repository/sqldb"
)

// Name is what a key is unique within.
type Name struct {
	ShopID, UserID    int64
	Route, RequestKey string
}

// Name returns the record's name.
func (r Record) Name() Name { return Name{r.ShopID, r.UserID, r.Route, r.RequestKey} }

// Find is the read that puts the stored records of the names, of which there must be at least one, in found.
// It locks them, and so cannot miss a key whose transaction is still open.
func Find(tx *sqldb.ShopsTx, names []Name, found map[Name]Record) sqldb.Read {
	query := sqldb.AnyOf(tx, "shop_id = ? AND "+sameRequest, names, func(args []any, n Name) []any {
		return append(args, n.ShopID, n.UserID, n.Route, n.RequestKey)
	})
	query.SQL = "SELECT shop_id, user_id, route, request_key, request_hash, reply FROM tb_idempotency WHERE " + query.SQL + tx.ForUpdateOfAll()
	return sqldb.Read{Statement: query, Scan: sqldb.ByRow(func(rows *sql.Rows) error {
		var r Record
		err := rows.Scan(&r.ShopID, &r.UserID, &r.Route, &r.RequestKey, &r.RequestHash, &r.Reply)
		found[r.Name()] = r
		return err
	})}
}

// Add stores records with their replies. If another transaction has stored one of the keys since Find, this one starts again.
func Add(tx *sqldb.ShopsTx, records []Record) error {
	insert := sqldb.Insert(Record{}.TableName(), "shop_id, user_id, route, request_key, request_hash, reply, create_time",
		records, func(args []any, r *Record) []any {
			return append(args, r.ShopID, r.UserID, r.Route, r.RequestKey, r.RequestHash, r.Reply, r.CreateTime)
		})
	return sqldb.RetryIfDuplicate(tx.Query().Exec(insert.SQL, insert.Args...).Error)
}
