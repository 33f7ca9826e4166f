package model

import "time"

// WorkKind says which handler does a row of the outbox. The names are stored, and shown to the admin.
type WorkKind string

// Task is work that each gateway has a kind of, so that a dead gateway cannot delay another.
type Task string

// The subject of the first two is a checkout's number, and that of the last a bill's date.
const (
	TaskCheck     Task = "check"
	TaskRefund    Task = "refund"
	TaskReconcile Task = "reconcile"
)

// At is the task's kind at one gateway.
func (t Task) At(gateway PayType) WorkKind { return WorkKind(string(t) + "_" + gateway.Key()) }

// WorkKey names a row of the outbox. ShopID is 0 for the site's own work.
type WorkKey struct {
	ShopID  int64    `json:"shopId"`
	Kind    WorkKind `json:"kind"`
	Subject string   `json:"subject"`
}

// Work is something that must follow a commit, and has not been done yet.
type Work struct {
	WorkKey
	Body       string     `json:"-"`                // for a kind that cannot tell what to send from its subject
	DueTime    *time.Time `json:"dueTime,omitzero"` // the next try, or the end of the lease; nil once it has given up
	Lease      int64      `json:"-"`                // random while a worker has it, and otherwise 0
	Failures   int        `json:"failures"`         // in a row
	Failure    string     `json:"failure,omitzero"`
	CreateTime time.Time  `json:"createTime"`
	UpdateTime time.Time  `json:"updateTime"`
}

// DueAt is the work as it is when it is new.
func (k WorkKey) DueAt(due, now time.Time) Work {
	return Work{WorkKey: k, DueTime: &due, CreateTime: now, UpdateTime: now}
}

// Pending reports whether there is such work, and it has not given up.
func (w *Work) Pending() bool { return w != nil && w.DueTime != nil }
