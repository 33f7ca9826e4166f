package harness

import "testing"

// For returns the same server for a subtest, so that its clients' failures are that subtest's.
func (s *Server) For(t testing.TB) *Server {
	return &Server{Stores: s.Stores, App: s.App, URL: s.URL, Clock: s.Clock, Log: s.Log, t: t, phones: s.phones}
}
