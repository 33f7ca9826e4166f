package shop

import (
	"context"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// The stores' collations disagree, so names are folded in Go. tb_folded_name only saves time: it lets SQL
// leave out the shops that cannot match. A shop whose present name is not there is always read and folded,
// so a search is right whoever wrote tb_shop, be it an import or an older release.
const notFolded = "f.name IS NULL OR f.name <> s.name"

const (
	// maxNamesRead keeps a result within Vitess's limit.
	maxNamesRead = 8000
	// namesPerWrite keeps each write short, since a sale may be running.
	namesPerWrite = 250
)

type foldedName struct {
	ShopID       int64 `gorm:"primaryKey;autoIncrement:false"`
	Name, Folded string
}

// namesAfter returns, in order of ID, at most limit of the shops that q selects, and folds their names.
func namesAfter(q *gorm.DB, shopID int64, limit int) ([]foldedName, error) {
	names, err := sqldb.All[foldedName](q.Table("tb_shop s").Select("s.id AS shop_id, s.name").
		Joins("LEFT JOIN tb_folded_name f ON f.shop_id = s.id").Where("s.id > ?", shopID).Order("s.id").Limit(limit))
	for i := range names {
		names[i].Folded = form.Fold(names[i].Name)
	}
	return names, err
}

var likeEscaper = strings.NewReplacer("!", "!!", "%", "!%", "_", "!_")

// Search lists the shops whose name holds text, when both are folded.
func (r *Shops) Search(ctx context.Context, text string, page model.Page) ([]model.Shop, error) {
	if text = form.Fold(text); text == "" {
		return r.page(ctx, r.db.Read(ctx).Model(&model.Shop{}).Order("id"), page)
	}
	pattern, wanted := "%"+likeEscaper.Replace(text)+"%", page.Offset()+page.Size
	var found []int64
	// The first read is enough when every name is folded already.
	for after, limit := int64(0), min(wanted, maxNamesRead); len(found) < wanted; limit = min(4*limit, maxNamesRead) {
		names, err := namesAfter(r.db.Read(ctx).Where(notFolded+" OR f.folded LIKE ? ESCAPE '!'", pattern), after, limit)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if after = name.ShopID; strings.Contains(name.Folded, text) {
				found = append(found, name.ShopID)
			}
		}
		if len(names) < limit {
			break
		}
	}
	return r.inOrder(ctx, found[min(page.Offset(), len(found)):min(wanted, len(found))])
}

// FoldNames stores the folded form of every name that is new or has changed.
func (r *Shops) FoldNames(ctx context.Context) error {
	for after := int64(0); ; {
		names, err := namesAfter(r.db.Report(ctx).Where(notFolded), after, namesPerWrite)
		if err != nil || len(names) == 0 {
			return err
		}
		if err := r.db.Write(ctx).Clauses(clause.OnConflict{UpdateAll: true}).Create(&names).Error; err != nil {
			return err
		}
		after = names[len(names)-1].ShopID
	}
}
