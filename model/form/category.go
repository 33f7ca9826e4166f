package form

import "github.com/voucherd/voucherd/model"

// ShopType is a request that adds or edits a category of shops.
type ShopType struct {
	Name Field[string] `json:"name"`
	Icon Field[string] `json:"icon"`
	Sort Field[int64]  `json:"sort"`
}

// Apply copies the fields that were sent.
func (in ShopType) Apply(t *model.ShopType) error {
	var f Form
	f.Text("name", in.Name, &t.Name, 32)
	f.Require("name", t.Name != "")
	f.Text("icon", in.Icon, &t.Icon, 255)
	f.Int("sort", in.Sort, &t.Sort, 0, model.MaxCount)
	return f.Err()
}
