package sqldb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"strings"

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
	return &pipeline{Conn: conn, ctx: ctx}, nil
}

// pipeline is a MySQL transaction that saves round trips. Its session has no autocommit, so the first statement
// begins it, and COMMIT travels with the last writes. Every call sends its statement and returns the server's own answer.
type pipeline struct {
	*sql.Conn
	ctx        context.Context
	lastWrites []Statement
}

func (p *pipeline) Commit() error {
	return p.end(asOneRequest(append(p.lastWrites, Statement{SQL: "COMMIT"})...))
}
func (p *pipeline) Rollback() error { return p.end(Statement{SQL: "ROLLBACK"}) }

func (p *pipeline) end(last Statement) error {
	_, err := p.ExecContext(p.ctx, last.SQL, last.Args...)
	if err != nil {
		// The transaction may be open still. Dropping the connection rolls it back, and keeps it from the next batch.
		_ = p.Raw(func(any) error { return driver.ErrBadConn })
	}
	_ = p.Close()
	return err
}

// asOneRequest makes one request of several statements. MySQL runs them in order, and stops at the first that fails.
func asOneRequest(statements ...Statement) Statement {
	var texts []string
	var args []any
	for _, s := range statements {
		texts, args = append(texts, s.SQL), append(args, s.Args...)
	}
	return Statement{strings.Join(texts, ";"), args}
}
