package harness

import "testing"

// Attach lets clients and fixtures call a spawned server. The result has no Stores and no App, so
// users come from the binary's `token` command, and shops from the API and ShopOf.
//
// Its replies are not checked against openapi.yaml, since a release lacks the fields that came later.
func Attach(t testing.TB, p *Process) *Server {
	return &Server{URL: p.URL, Clock: &Clock{}, Log: p.Stderr, t: t}
}

func (s *Server) attached() bool { return s.App == nil }

// ShopOf returns the fixture of a shop that exists.
func (s *Server) ShopOf(id int64, owner, cashier *Client) *Shop {
	return &Shop{ID: id, Owner: owner, Cashier: cashier, server: s}
}
