package model

import "time"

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

// ShopRole is a user's place on one shop's staff.
type ShopRole struct {
	ShopID    int64      `json:"shopId"`
	ShopName  string     `json:"shopName"`
	HeadID    int64      `json:"headId,omitzero"`
	Role      Role       `json:"role"`
	CloseTime *time.Time `json:"closeTime,omitzero"`
}

// Actor is a user or an API key whose role at one shop has been looked up.
type Actor struct {
	UserID int64 // or an API key's ID with a minus sign, as it is stored wherever an actor is
	ShopID int64
	HeadID int64 // the shop's head, if it is a branch
	Role   Role
}

// Badge is what a shop calls someone who acts for it, and how far it trusts them.
type Badge struct {
	Name       string `json:"name,omitzero"`
	TopUpLimit *int64 `json:"topUpLimit,omitzero"` // fen in one business day
}

// Staff is one member of a shop's staff.
type Staff struct {
	UserID   int64  `json:"userId"`
	NickName string `json:"nickName"`
	Phone    Phone  `json:"phone"`
	Role     Role   `json:"role"`
	Badge
}
