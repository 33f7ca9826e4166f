package form

import "github.com/voucherd/voucherd/model"

// Shop creates a shop or changes some of its fields.
type Shop struct {
	ID        Field[int64]   `json:"id"`
	Name      Field[string]  `json:"name"`
	TypeID    Field[int64]   `json:"typeId"`
	Images    Field[string]  `json:"images"`
	Area      Field[string]  `json:"area"`
	Address   Field[string]  `json:"address"`
	X         Field[float64] `json:"x"`
	Y         Field[float64] `json:"y"`
	AvgPrice  Field[int64]   `json:"avgPrice"`
	Sold      Field[int64]   `json:"sold"`
	Comments  Field[int64]   `json:"comments"`
	Score     Field[int64]   `json:"score"`
	OpenHours Field[string]  `json:"openHours"`
}

// Apply copies the fields that were sent into shop and checks the result.
func (in Shop) Apply(shop *model.Shop) error {
	var f Form
	f.Text("name", in.Name, &shop.Name, 128)
	f.Require("name", shop.Name != "")
	f.Int("typeId", in.TypeID, &shop.TypeID, 1, model.MaxCount)
	f.Require("typeId", shop.TypeID != 0)
	f.Text("address", in.Address, &shop.Address, 255)
	f.Require("address", shop.Address != "")
	f.Text("images", in.Images, &shop.Images, 1024)
	f.Text("area", in.Area, &shop.Area, 128)
	f.Text("openHours", in.OpenHours, &shop.OpenHours, 64)
	f.Float("x", in.X, &shop.X, -180, 180)
	f.Float("y", in.Y, &shop.Y, -90, 90)
	f.Int("avgPrice", in.AvgPrice, &shop.AvgPrice, 0, model.MaxCount)
	f.Int("sold", in.Sold, &shop.Sold, 0, model.MaxCount)
	f.Int("comments", in.Comments, &shop.Comments, 0, model.MaxCount)
	f.Int("score", in.Score, &shop.Score, 0, 50)
	return f.Err()
}
