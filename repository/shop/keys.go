package shop

import (
	"context"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Keys is the shops' API keys. Only Has knows of those that are revoked.
type Keys struct{ db *sqldb.DB }

func NewKeys(db *sqldb.DB) *Keys { return &Keys{db} }

type keyRow struct {
	ID, ShopID         int64
	Hash, Scopes, Tail string
	CreateTime         time.Time
}

func (keyRow) TableName() string { return "tb_api_key" }

// ByHash returns those of the keys that exist, of which there may be a batch's worth.
func (r *Keys) ByHash(ctx context.Context, hashes []string) (map[string]*model.Key, error) {
	byHash := map[string]*model.Key{}
	return byHash, eachKey(r.db.Read(ctx), "k.hash IN ?", hashes, func(hash string, key model.Key) { byHash[hash] = &key })
}

// List lists a shop's keys, oldest first.
func (r *Keys) List(ctx context.Context, shopID int64) ([]model.Key, error) {
	return keysOf(r.db.Read(ctx), shopID)
}

func keysOf(q *gorm.DB, shopID int64) (keys []model.Key, err error) {
	err = eachKey(q, "k.shop_id = ?", shopID, func(_ string, key model.Key) { keys = append(keys, key) })
	return keys, err
}

func eachKey(q *gorm.DB, condition string, arg any, use func(hash string, key model.Key)) error {
	q = q.Raw(`SELECT k.hash, k.scopes, k.id, k.shop_id, s.head_id, a.name, a.top_up_limit, k.tail, k.create_time FROM tb_api_key k
		JOIN tb_shop s ON s.id = k.shop_id JOIN tb_shop_actor a ON a.actor_id = -k.id AND a.shop_id = k.shop_id
		WHERE k.revoke_time IS NULL AND `+condition+" ORDER BY k.id", arg)
	var hash, scopes string
	var k model.Key
	return sqldb.EachRow(q, []any{&hash, &scopes, &k.ID, &k.ShopID, &k.HeadID, &k.Name, &k.TopUpLimit, &k.End, &k.CreateTime}, func() {
		k.Scopes = seq.Map(strings.Fields(scopes), func(s string) model.Scope { return model.Scope(s) })
		use(hash, k)
	})
}

// Change locks a shop, and runs change on its present keys.
func (r *Keys) Change(ctx context.Context, shopID int64, change func(sqldb.GlobalTx, []model.Key) error) error {
	return r.db.InGlobalTx(ctx, func(tx sqldb.GlobalTx) error {
		if _, err := lockShop(tx.Query(), shopID); err != nil {
			return err
		}
		keys, err := keysOf(tx.Query(), shopID)
		if err != nil {
			return err
		}
		return change(tx, keys)
	})
}

// Add stores a key of a locked shop, and returns its ID. It works once it has a badge.
func (r *Keys) Add(tx sqldb.GlobalTx, key model.Key, hash string) (int64, error) {
	scopes := strings.Join(seq.Map(key.Scopes, func(s model.Scope) string { return string(s) }), " ")
	row := keyRow{ShopID: key.ShopID, Hash: hash, Scopes: scopes, Tail: key.End, CreateTime: key.CreateTime}
	err := tx.Query().Create(&row).Error
	return row.ID, err
}

// Revoke ends a key. Its row and its badge stay, to name what it did.
func (r *Keys) Revoke(tx sqldb.GlobalTx, id int64, now time.Time) error {
	return tx.Query().Exec("UPDATE tb_api_key SET revoke_time = ? WHERE id = ?", now, id).Error
}

// Has reports whether a shop has ever had the key.
func (r *Keys) Has(tx sqldb.GlobalTx, shopID, id int64) (bool, error) {
	return sqldb.Exists(tx.Query().Model(&keyRow{}).Where("id = ? AND shop_id = ?", id, shopID))
}
