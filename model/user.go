package model

import "time"

// User is an account. Its JSON form is what other users may see.
type User struct {
	ID         int64     `json:"id"`
	Phone      Phone     `json:"-"`
	Password   string    `json:"-"`
	NickName   string    `json:"nickName"`
	Icon       string    `json:"icon"`
	Admin      bool      `json:"-" gorm:"column:is_admin"`
	CreateTime time.Time `json:"-"`
	UpdateTime time.Time `json:"-"`

	BanTime    *time.Time `json:"-"`
	BanReason  string     `json:"-"`
	DeleteTime *time.Time `json:"-"`
}

// Account is a user as the admin sees them.
type Account struct {
	ID         int64      `json:"id"`
	NickName   string     `json:"nickName"`
	Icon       string     `json:"icon"`
	Phone      Phone      `json:"phone,omitzero"`
	Admin      bool       `json:"admin"`
	CreateTime time.Time  `json:"createTime"`
	Ban        *Ban       `json:"ban,omitzero"`
	DeleteTime *time.Time `json:"deleteTime,omitzero"`
}

// Ban says why and since when a user may not log in.
type Ban struct {
	Reason string    `json:"reason,omitzero"`
	Time   time.Time `json:"time"`
}

// Account returns the user with the whole phone, if they still have one.
func (u User) Account() Account {
	a := Account{ID: u.ID, NickName: u.NickName, Icon: u.Icon, Admin: u.Admin, CreateTime: u.CreateTime, DeleteTime: u.DeleteTime}
	if u.DeleteTime == nil {
		a.Phone = u.Phone
	}
	if u.BanTime != nil {
		a.Ban = &Ban{Reason: u.BanReason, Time: *u.BanTime}
	}
	return a
}

// ErrBanned is told only to who has proved that the account is theirs.
var ErrBanned = Refuse(CodeBanned, "账号已被封禁，如有疑问请联系客服", "This account is banned; ask the site's support about it")

// DeletedNickName is what a deleted user is called.
const DeletedNickName = "已注销用户"

// Person is a user as a shop's staff see them.
type Person struct {
	ID       int64  `json:"id"`
	NickName string `json:"nickName"`
	Phone    string `json:"phone"`
}

// Person returns the user with the phone masked.
func (u User) Person() Person { return Person{ID: u.ID, NickName: u.NickName, Phone: u.Phone.Masked()} }

// Me is a user's view of their own account.
type Me struct {
	User
	Phone Phone      `json:"phone"`
	Admin bool       `json:"admin"`
	Roles []ShopRole `json:"roles"`
}

// Token is a login. Only the hash of its secret is kept.
type Token struct {
	Hash       string `gorm:"primaryKey"`
	UserID     int64
	ExpireTime time.Time
}
