package sqldb

import (
	"context"
	"crypto/rand"
	"database/sql"
	"database/sql/driver"
	"errors"
	"strconv"
	"time"
)

// killWithin bounds how long a failed report waits for its query to be stopped.
const killWithin = time.Second

// reportConnector makes connections whose queries do not pile up in the server when their callers give up.
// The driver only closes its socket, which a server does not notice until it has rows to send.
type reportConnector struct {
	driver.Connector
	killer *sql.DB // nil on Vitess, which by default allows no KILL
}

func (c reportConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	if c.killer == nil {
		return patientConn{conn.(mysqlConn)}, nil
	}
	return &killingConn{mysqlConn: conn.(mysqlConn), killer: c.killer, tag: rand.Text()}, nil
}

// Close is called when the pool closes.
func (c reportConnector) Close() error {
	if c.killer == nil {
		return nil
	}
	return c.killer.Close()
}

// killingConn has the server stop a query that was abandoned. It finds the query by a comment, since after
// a failover a connection's number may be another's.
type killingConn struct {
	mysqlConn
	killer    *sql.DB
	tag       string
	cancelled <-chan struct{} // of the last query
}

func (c *killingConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	c.cancelled = ctx.Done()
	return c.mysqlConn.QueryContext(ctx, query+" /* "+c.tag+" */", args)
}

// Close is called before a cancelled query returns, so its report keeps its turn until the query is stopped.
func (c *killingConn) Close() error {
	broken := !c.IsValid()
	err := c.mysqlConn.Close()
	select {
	case <-c.cancelled:
		if broken {
			err = errors.Join(err, c.kill())
		}
	default:
	}
	return err
}

// kill needs no privilege: any user may see and stop their own queries.
func (c *killingConn) kill() error {
	ctx, cancel := context.WithTimeout(context.Background(), killWithin)
	defer cancel()
	conn, err := c.killer.Conn(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	var id int64
	err = conn.QueryRowContext(ctx, "SELECT id FROM information_schema.processlist WHERE id <> CONNECTION_ID() AND INSTR(info, ?) > 0",
		c.tag).Scan(&id)
	if err == nil {
		_, err = conn.ExecContext(ctx, "KILL "+strconv.FormatInt(id, 10))
	}
	if errors.Is(err, sql.ErrNoRows) { // it has ended by itself
		return nil
	}
	return err
}

// patientConn cannot stop a query, so it waits for it until its deadline, even if its caller has gone.
// The shop's next report then starts only when this one has ended.
type patientConn struct{ mysqlConn }

func (c patientConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	if deadline, ok := ctx.Deadline(); ok && ctx.Err() == nil {
		patient, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline)
		// Once the rows have begun to come, the work is done, and the caller's leaving may end them.
		defer context.AfterFunc(ctx, cancel)
		return c.mysqlConn.QueryContext(patient, query, args)
	}
	return c.mysqlConn.QueryContext(ctx, query, args)
}
