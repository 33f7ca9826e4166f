package form

import (
	"regexp"

	"github.com/voucherd/voucherd/model"
)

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
	HeadID    Field[int64]   `json:"headId"`

	WeChatSubMchID     Field[string] `json:"wechatSubMchId"`
	AlipayAppAuthToken Field[string] `json:"alipayAppAuthToken"`
}

var (
	subMchID  = regexp.MustCompile(`^[0-9]{1,32}$`)
	authToken = regexp.MustCompile(`^[\w-]{8,128}$`)
)

// Accounts returns the accounts that were sent. One that was cleared is empty.
func (in Shop) Accounts() (model.Accounts, error) {
	var f Form
	accounts := model.Accounts{}
	if id := in.WeChatSubMchID; id.sent() {
		accounts[model.PayWeChat] = Ungroup(id.Value)
		f.Check(id.Null || subMchID.MatchString(accounts[model.PayWeChat]), "wechatSubMchId", "必须是商户号，最多 32 位数字", "must be a merchant number of up to 32 digits")
	}
	if token := in.AlipayAppAuthToken; token.sent() {
		accounts[model.PayAlipay] = Narrow(token.Value)
		f.Check(token.Null || authToken.MatchString(accounts[model.PayAlipay]), "alipayAppAuthToken", "必须是 8 到 128 位字母和数字", "must be 8 to 128 letters and digits")
	}
	return accounts, f.Err()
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
	if in.HeadID.sent() {
		shop.HeadID = in.HeadID.Value
	}
	return f.Err()
}
