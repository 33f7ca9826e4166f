package model

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// ChangeSubject is the kind of thing that was changed.
type ChangeSubject string

// The subjects are stored, and part of the API.
const (
	SubjectVoucher  ChangeSubject = "voucher"
	SubjectShop     ChangeSubject = "shop"
	SubjectStaff    ChangeSubject = "staff"
	SubjectKey      ChangeSubject = "key"
	SubjectAdmin    ChangeSubject = "admin"
	SubjectBan      ChangeSubject = "ban"
	SubjectBlog     ChangeSubject = "blog"
	SubjectCategory ChangeSubject = "category"
)

// ChangeSubjects lists them all.
func ChangeSubjects() []ChangeSubject {
	return []ChangeSubject{SubjectVoucher, SubjectShop, SubjectStaff, SubjectKey, SubjectAdmin, SubjectBan, SubjectBlog, SubjectCategory}
}

// IsUser reports whether the subject's ID is a user's. The log keeps no name for those, since it outlives their account.
func (s ChangeSubject) IsUser() bool {
	return s == SubjectStaff || s == SubjectAdmin || s == SubjectBan
}

// ChangeAction is what was done to a subject.
type ChangeAction string

// The actions are stored, and part of the API.
const (
	ActionAdd      ChangeAction = "add"
	ActionEdit     ChangeAction = "edit"
	ActionRemove   ChangeAction = "remove"
	ActionRestock  ChangeAction = "restock"
	ActionWithdraw ChangeAction = "withdraw"
	ActionClose    ChangeAction = "close"
)

// Change is one row of the change log.
type Change struct {
	ID         int64         `json:"-"`
	ShopID     int64         `json:"shopId,omitzero"`
	ActorID    int64         `json:"actorId,omitzero"` // 0 for a command
	Subject    ChangeSubject `json:"subject"`
	SubjectID  int64         `json:"subjectId"`
	Name       string        `json:"name,omitzero"` // the subject's, at the time
	Action     ChangeAction  `json:"action"`
	Fields     []FieldChange `json:"fields" gorm:"serializer:json"`
	CreateTime time.Time     `json:"time"`
}

// FieldChange has a field's values as the API shows them. A value that was or became unset is left out.
type FieldChange struct {
	Field string         `json:"field"`
	From  jsontext.Value `json:"from,omitzero"`
	To    jsontext.Value `json:"to,omitzero"`
}

// ChangeView is a change with the names of its actor and its shop.
type ChangeView struct {
	Change
	ActorName string `json:"actorName,omitzero"`
	ShopName  string `json:"shopName,omitzero"`
}

// ChangeQuery finds changes. A zero field matches all.
type ChangeQuery struct {
	ShopID, ActorID, SubjectID int64
	Subject                    ChangeSubject
	Period                     Period
	Page                       Page
}
