package repository

import (
	"context"
	"database/sql"
	"database/sql/driver"

	"gorm.io/gorm"
)

// pipelinePool begins pipelines in place of plain transactions. Only its
// connections take several statements at once, so nothing else runs on them.
type pipelinePool struct{ *sql.DB }

// BeginTx is how GORM starts a transaction.
func (p pipelinePool) BeginTx(ctx context.Context, _ *sql.TxOptions) (gorm.ConnPool, error) {
	conn, err := p.Conn(ctx)
	if err != nil {
		return nil, err
	}
	return &pipeline{Conn: conn, ctx: ctx, held: "BEGIN;"}, nil
}

// pipeline is a MySQL transaction that holds its writes back, and sends them with the next read or
// with COMMIT. That statement then reports their errors: MySQL runs nothing after one that fails.
type pipeline struct {
	*sql.Conn
	ctx  context.Context
	held string
	args []any
}

func (p *pipeline) ExecContext(_ context.Context, statement string, args ...any) (sql.Result, error) {
	p.held, p.args = p.held+statement+";", append(p.args, args...)
	return driver.ResultNoRows, nil
}

func (p *pipeline) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	query, args = p.withHeld(query, args)
	return p.Conn.QueryContext(ctx, query, args...)
}

func (p *pipeline) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	query, args = p.withHeld(query, args)
	return p.Conn.QueryRowContext(ctx, query, args...)
}

func (p *pipeline) withHeld(statement string, args []any) (string, []any) {
	statement, args = p.held+statement, append(p.args, args...)
	p.held, p.args = "", nil
	return statement, args
}

func (p *pipeline) Commit() error   { return p.end(p.withHeld("COMMIT", nil)) }
func (p *pipeline) Rollback() error { return p.end("ROLLBACK", nil) }

func (p *pipeline) end(statements string, args []any) error {
	_, err := p.Conn.ExecContext(p.ctx, statements, args...)
	if err != nil {
		// The transaction may be open still. Dropping the connection rolls it back, and keeps it from the next batch.
		_ = p.Raw(func(any) error { return driver.ErrBadConn })
	}
	_ = p.Close()
	return err
}
