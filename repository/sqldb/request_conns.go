package sqldb

// keptConns are in the pool of quick reads beyond the requests' own. They are for
// the batched stages, of which most run one statement at a time, and for Ready.
const keptConns = 12

// RequestConns is how many requests may use SQL at once outside batches. Within that, they leave the batches' connections alone.
func (db *DB) RequestConns() int {
	pool, _ := db.reader.DB() // it fails only for a transaction
	return pool.Stats().MaxOpenConnections - keptConns
}
