package model

import "time"

// ShopType is a category of shops.
type ShopType struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	Icon string `json:"icon"`
	Sort int64  `json:"sort"`
}

// Shop is a business that issues vouchers.
type Shop struct {
	ID         int64     `json:"id"`
	Name       string    `json:"name"`
	TypeID     int64     `json:"typeId"`
	Images     string    `json:"images"` // comma-joined
	Area       string    `json:"area"`
	Address    string    `json:"address"`
	X          float64   `json:"x"`        // longitude
	Y          float64   `json:"y"`        // latitude
	AvgPrice   int64     `json:"avgPrice"` // yuan
	Sold       int64     `json:"sold"`
	Comments   int64     `json:"comments"`
	Score      int64     `json:"score"` // tenths
	OpenHours  string    `json:"openHours"`
	CreateTime time.Time `json:"createTime"`
	UpdateTime time.Time `json:"updateTime"`
	Distance   *float64  `json:"distance,omitzero" gorm:"-"` // metres, in a search near a point
}

// ShopInput creates a shop or changes some of its fields.
type ShopInput struct {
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

// maxCount keeps counts inside a 32-bit column, with room to add to them.
const maxCount = 1_000_000_000

// Apply copies the fields that were sent into shop and checks the result.
func (in ShopInput) Apply(shop *Shop) error {
	var f Form
	f.Text("name", in.Name, &shop.Name, 128)
	f.Require("name", shop.Name != "")
	f.Int("typeId", in.TypeID, &shop.TypeID, 1, maxCount)
	f.Require("typeId", shop.TypeID != 0)
	f.Text("address", in.Address, &shop.Address, 255)
	f.Require("address", shop.Address != "")
	f.Text("images", in.Images, &shop.Images, 1024)
	f.Text("area", in.Area, &shop.Area, 128)
	f.Text("openHours", in.OpenHours, &shop.OpenHours, 64)
	f.Float("x", in.X, &shop.X, -180, 180)
	f.Float("y", in.Y, &shop.Y, -90, 90)
	f.Int("avgPrice", in.AvgPrice, &shop.AvgPrice, 0, maxCount)
	f.Int("sold", in.Sold, &shop.Sold, 0, maxCount)
	f.Int("comments", in.Comments, &shop.Comments, 0, maxCount)
	f.Int("score", in.Score, &shop.Score, 0, 50)
	return f.Err()
}

// ShopQuery finds shops of one type, or of all when TypeID is 0.
type ShopQuery struct {
	TypeID int64
	SortBy string // "comments", "score" or ""
	Near   *Point
	Page   Page
}
