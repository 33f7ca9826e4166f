// Package idempotency makes a repeated request return its first answer, without a second effect.
package idempotency

import (
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	idempotencyrepo "github.com/voucherd/voucherd/repository/idempotency"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Header is the request header that carries a key.
const Header = "Idempotency-Key"

const maxKeyLength = 255

// Request is a call that must take effect only once.
type Request struct {
	UserID int64
	// BranchID is the shop that was asked, if the effect is in its head's books. The key is stored there too, apart from the head's own.
	BranchID int64
	Route    string // a short name, stored with the key: never change one
	Key      string // if empty, every call takes effect
	// Body is a struct of what the call asks for, as decoded, so that a retry may differ in spelling.
	// Only its JSON names and values count. It may gain a field whose zero value means "as before".
	Body any
	Time time.Time
}

// Once runs do, which sets reply. If a request with the same key has already committed, it sets reply to
// that one's instead. The key commits together with its effect, so a refused request does not use it up.
func Once[T any](tx *sqldb.ShopTx, request Request, reply *T, do func() error) error {
	return once(idempotencyrepo.OfShop(tx), request, reply, do)
}

// OnceGlobal is Once for a request whose effect is in the tables that belong to no shop.
func OnceGlobal[T any](tx sqldb.GlobalTx, request Request, reply *T, do func() error) error {
	return once(idempotencyrepo.Global(tx), request, reply, do)
}

func once[T any](keys idempotencyrepo.Keys, request Request, reply *T, do func() error) error {
	if request.Key == "" {
		return do()
	}
	record, err := request.record()
	if err != nil {
		return err
	}
	first, err := keys.Claim(record)
	if err != nil {
		return err
	}
	if first != nil {
		return replay(*first, record, reply)
	}
	if err := do(); err != nil {
		return err
	}
	encoded, err := json.Marshal(reply)
	if err != nil {
		return err
	}
	return keys.SaveReply(record, string(encoded))
}

// replay sets reply to that of the first request with the key, if repeat is the same request.
func replay[T any](first, repeat idempotencyrepo.Record, reply *T) error {
	switch {
	case first.RequestHash == closedHash:
		return model.Invalid(Header, "已被关闭，请换一个", "was closed through /attempts/close: use a new one")
	case first.RequestHash != repeat.RequestHash:
		return model.Invalid(Header, "已用于内容不同的请求", "was already used for a request with another body")
	}
	*reply = *new(T)
	return json.Unmarshal([]byte(first.Reply), reply)
}

func (r Request) record() (record idempotencyrepo.Record, err error) {
	record = idempotencyrepo.Record{UserID: r.UserID, Route: r.Route, CreateTime: r.Time}
	var f form.Form
	if f.Text(Header, form.Give(r.Key), &record.RequestKey, maxKeyLength); f.Err() != nil {
		return record, f.Err()
	}
	record.RequestKey = storedKey(record.RequestKey, r.BranchID)
	record.RequestHash, err = hash(r.Route, r.Body)
	return record, err
}

// storedKey hashes a branch's key, since with a prefix it might not fit its column. This is a stored format.
func storedKey(key string, branchID int64) string {
	if branchID == 0 {
		return key
	}
	return fmt.Sprintf("branch %d: %x", branchID, sha256.Sum256([]byte(key)))
}
