package service

import (
	"crypto/sha256"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository"
)

// KeyHeader is the request header that carries an idempotency key.
const KeyHeader = "Idempotency-Key"

const maxKeyLength = 255

// request identifies a call by its key and by what it asks for. Hashing the
// values as read, not the bytes, lets a retry differ in spelling.
func (c *core) request(userID int64, route, key string, asks ...any) repository.Idempotency {
	hash := sha256.Sum256(fmt.Appendf(nil, "%#v", asks))
	return repository.Idempotency{UserID: userID, Route: route, RequestKey: key, RequestHash: fmt.Sprintf("%x", hash), CreateTime: c.Now()}
}

// once runs do, which sets reply, unless a request with the same key has
// committed: then reply becomes that one's. The key commits with its effect,
// so a refused request leaves no trace. Without a key, do simply runs.
func once[T any](tx *repository.ShopTx, request repository.Idempotency, reply *T, do func() error) error {
	if request.RequestKey == "" {
		return do()
	}
	var f model.Form
	if f.Text(KeyHeader, model.Give(request.RequestKey), &request.RequestKey, maxKeyLength); f.Err() != nil {
		return f.Err()
	}
	first, err := tx.Claim(request)
	switch {
	case err != nil:
		return err
	case first != nil && first.RequestHash != request.RequestHash:
		return model.Invalid(KeyHeader, "已用于内容不同的请求", "was already used for a request with another body")
	case first != nil:
		*reply = *new(T)
		return json.Unmarshal([]byte(first.Reply), reply)
	}
	if err := do(); err != nil {
		return err
	}
	encoded, err := json.Marshal(reply)
	if err != nil {
		return err
	}
	return tx.SaveReply(request, string(encoded))
}
