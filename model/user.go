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

// Token is a login. Only the hash of its secret is kept.
type Token struct {
	Hash       string `gorm:"primaryKey"`
	UserID     int64
	ExpireTime time.Time
}
