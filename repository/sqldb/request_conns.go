package sqldb

// keptConns are in the pool of quick reads beyond the requests' own. They are for
// the batched stages, of which each runs one statement at a time, and for Ready.
const keptConns = 12

// RequestConns is how many requests may use SQL at once outside batches. Within that, a batch never waits for one of them to read.
func (db *DB) RequestConns() int {
	pool, _ := db.reader.DB() // it fails only for a transaction
	return pool.Stats().MaxOpenConnections - keptConns
}
