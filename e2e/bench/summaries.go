package main

import "time"

// awaitSummaries waits until the server has summed up the past of the shops whose reports were read.
func (s *site) awaitSummaries() {
	const quietFor = 2500 * time.Millisecond // the job that does so runs every second
	if len(column[int](s, "SELECT 1 FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'tb_span'")) == 0 {
		return // a release that has none
	}
	spans := func() int { return column[int](s, "SELECT COUNT(*) FROM tb_span")[0] }
	for before, now := -1, spans(); now != before; before, now = now, spans() {
		time.Sleep(quietFor)
	}
}
