-- The SQLite form of ../mysql/00018_balance_user.sql, which has the comments.

-- +goose Up
CREATE INDEX ix_balance_user ON tb_balance (user_id);
