// Package notice lets instances tell each other, through SQL, where Redis is not to be believed.
// Redis cannot say so itself: it may be out of one instance's reach, or come back with old data.
package notice

import (
	"context"
	"sync"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/periodic"
	"github.com/voucherd/voucherd/repository/cache"
	"github.com/voucherd/voucherd/repository/sqldb"
)

const (
	// readEvery is short, since some requests wait for a notice to spread. Most reads find nothing, by an index.
	readEvery = 100 * time.Millisecond
	// spreadWithin is how long after its commit every instance has read a notice, unless SQL is slow.
	spreadWithin = 250 * time.Millisecond
	// perStatement bounds a statement, and its result.
	perStatement = 1000
)

// notice is a row of tb_notice. Numbers rise in the order of their commits.
type notice struct {
	Subject    string
	Number     int64
	CreateTime time.Time
}

// Board posts notices, and remembers those of all instances.
type Board struct {
	db    *sqldb.DB
	redis *cache.Redis
	now   model.Clock
	read  int64 // the last number read, which only the job touches

	mu        sync.RWMutex
	loggedOut map[string]time.Time // the date of each token's notice
	outage    int64                // the number of the latest outage notice
	outageAt  time.Time            // and its date
	postedAt  time.Time            // when this instance posted its own last one

	posting chan struct{} // held while an outage notice is posted and spreads
}

// Open reads the notices that there are, so that no request is served without them.
func Open(ctx context.Context, db *sqldb.DB, redis *cache.Redis, clock model.Clock) (*Board, error) {
	b := &Board{db: db, redis: redis, now: clock, loggedOut: map[string]time.Time{}, posting: make(chan struct{}, 1)}
	return b, b.readAll(ctx, func(n notice) time.Time { return n.CreateTime })
}

// Jobs lists the board's background work.
func (b *Board) Jobs() []periodic.Job {
	return []periodic.Job{
		{Name: "read_notices", Every: readEvery, Run: b.readNew},
		{Name: "announce_outage", Every: readEvery, Run: b.announceIfDown},
		{Name: "delete_notices", Every: logoutLife, Run: b.forgetLogouts},
	}
}

// post takes the notices' numbers under a lock that tx keeps until its commit. So a reader never passes one that is yet to come.
func (b *Board) post(tx *gorm.DB, subjects []string) error {
	const sequence = "notice"
	n := int64(len(subjects))
	add := clause.OnConflict{Columns: []clause.Column{{Name: "name"}}, DoUpdates: clause.Assignments(map[string]any{"value": gorm.Expr("value + ?", n)})}
	if err := tx.Table("tb_sequence").Clauses(add).Create(map[string]any{"name": sequence, "value": n}).Error; err != nil {
		return err
	}
	var last int64
	if err := tx.Raw("SELECT value FROM tb_sequence WHERE name = ?", sequence).Scan(&last).Error; err != nil {
		return err
	}
	rows := make([]notice, n)
	for i, subject := range subjects {
		rows[i] = notice{subject, last - int64(i), b.now.Now()}
	}
	renew := clause.OnConflict{Columns: []clause.Column{{Name: "subject"}}, DoUpdates: clause.AssignmentColumns([]string{"number", "create_time"})}
	return tx.Clauses(renew).CreateInBatches(rows, perStatement).Error
}

// readNew dates notices by this host's clock, so that the poster's does not matter.
func (b *Board) readNew(ctx context.Context) error {
	return b.readAll(ctx, func(notice) time.Time { return b.now() })
}

func (b *Board) readAll(ctx context.Context, date func(notice) time.Time) error {
	for {
		notices, err := sqldb.All[notice](b.db.Read(ctx).Raw(
			"SELECT subject, number, create_time FROM tb_notice WHERE number > ? ORDER BY number LIMIT ?", b.read, perStatement))
		if err != nil || len(notices) == 0 {
			return err
		}
		b.remember(notices, date)
		if b.read = notices[len(notices)-1].Number; len(notices) < perStatement {
			return nil
		}
	}
}

func (b *Board) remember(notices []notice, date func(notice) time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, n := range notices {
		if n.Subject == outageSubject {
			b.outage, b.outageAt = n.Number, date(n)
		} else {
			b.loggedOut[n.Subject] = date(n)
		}
	}
}

// AwaitSpread waits until every instance has read what was just posted.
func (b *Board) AwaitSpread(ctx context.Context) error {
	select {
	case <-time.After(spreadWithin):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
