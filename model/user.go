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
}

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

// ShopRole is a user's place on one shop's staff.
type ShopRole struct {
	ShopID   int64  `json:"shopId"`
	ShopName string `json:"shopName"`
	HeadID   int64  `json:"headId,omitzero"`
	Role     Role   `json:"role"`
}

// Role is what a user may do at a shop.
type Role string

// The roles, from the least trusted to the most. Package access decides what each may do.
const (
	RoleUser    Role = "user"
	RoleCashier Role = "cashier"
	RoleOwner   Role = "owner"
	RoleAdmin   Role = "admin"
)

// IsStaff reports whether r is a role that a shop can give.
func (r Role) IsStaff() bool { return r == RoleCashier || r == RoleOwner }

// Actor is a user whose role at one shop has been looked up.
type Actor struct {
	UserID int64
	ShopID int64
	HeadID int64 // the shop's head, if it is a branch
	Role   Role
}

// Staff is one member of a shop's staff.
type Staff struct {
	UserID   int64  `json:"userId"`
	NickName string `json:"nickName"`
	Phone    Phone  `json:"phone"`
	Role     Role   `json:"role"`
}

// Token is a login. Only the hash of its secret is kept.
type Token struct {
	Hash       string `gorm:"primaryKey"`
	UserID     int64
	ExpireTime time.Time
}
