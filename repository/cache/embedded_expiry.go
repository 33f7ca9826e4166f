package cache

import (
	"strconv"
	"sync"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/alicebob/miniredis/v2/server"
)

// expiringStore makes miniredis's keys expire. By itself miniredis can only age all keys at once, which
// takes 80 ms for 100,000. So each key's deadline is kept here, and a key is aged when a command names it.
type expiringStore struct {
	data     *miniredis.Miniredis
	commands *server.Server
	clock    func() time.Time

	mu        sync.Mutex // makes a command and the ageing of its keys one step
	deadlines map[string]int64
}

func newExpiringStore(data *miniredis.Miniredis, clock func() time.Time) (*expiringStore, error) {
	// Dial starts miniredis without a listener, so every command comes through run.
	conn, err := data.Dial()
	if err != nil {
		return nil, err
	}
	return &expiringStore{data: data, commands: data.Server(), clock: clock, deadlines: map[string]int64{}}, conn.Close()
}

// run answers one command.
func (s *expiringStore) run(client *server.Peer, command string, args []string) {
	if command == "MULTI" { // its commands would run later, when their keys are not named
		client.WriteError("ERR the embedded Redis takes scripts, not transactions")
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	db, keys, now := s.data.DB(0), keysOf(command, args), s.clock().UnixNano()
	for _, key := range keys {
		if deadline, expires := s.deadlines[key]; expires && deadline > now {
			db.SetTTL(key, time.Duration(deadline-now))
		} else if expires {
			db.Del(key)
		}
	}
	s.commands.Dispatch(client, append([]string{command}, args...))
	for _, key := range keys {
		if life := db.TTL(key); life > 0 {
			s.deadlines[key] = now + int64(life)
		} else {
			delete(s.deadlines, key)
		}
	}
}

func (s *expiringStore) freeExpired() {
	s.mu.Lock()
	defer s.mu.Unlock()
	db, now := s.data.DB(0), s.clock().UnixNano()
	for key, deadline := range s.deadlines {
		if deadline <= now {
			db.Del(key)
			delete(s.deadlines, key)
		}
	}
}

// keysOf returns the keys that a command names. A script names all of its keys, as a Cluster requires.
// It does no harm to take another argument for a key.
func keysOf(command string, args []string) []string {
	switch command {
	case "MGET", "DEL", "UNLINK", "EXISTS":
		return args
	case "EVAL", "EVALSHA":
		if len(args) < 2 {
			return nil
		}
		count, _ := strconv.Atoi(args[1])
		return args[2:][:max(0, min(count, len(args)-2))]
	}
	return args[:min(1, len(args))]
}
