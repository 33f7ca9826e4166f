package repository

import "time"

// Idempotency is a request that is to take effect once, and the reply that it got.
type Idempotency struct {
	ShopID      int64
	UserID      int64
	Route       string
	RequestKey  string
	RequestHash string
	Reply       string
	CreateTime  time.Time
}

const sameRequest = "user_id = ? AND route = ? AND request_key = ?"

// Claim stores the request's key and returns nil, or returns the request that
// has the key. A racing claim waits for the first one's transaction to end.
func (s *ShopTx) Claim(request Idempotency) (*Idempotency, error) {
	request.ShopID = s.shopID
	first, err := one[Idempotency](s.rows().Where(sameRequest, request.UserID, request.Route, request.RequestKey), nil)
	if err != nil || first != nil {
		return first, err
	}
	return nil, raced(s.tx.Create(&request).Error)
}

// SaveReply stores the reply to a claimed request.
func (s *ShopTx) SaveReply(request Idempotency, reply string) error {
	return s.rows().Model(&Idempotency{}).Where(sameRequest, request.UserID, request.Route, request.RequestKey).Update("reply", reply).Error
}
