-- The SQLite form of ../mysql/00020_programs.sql, which has the comments.

-- +goose Up
CREATE TABLE tb_api_key (
  id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
  shop_id INTEGER NOT NULL,
  hash TEXT NOT NULL,
  scopes TEXT NOT NULL,
  tail TEXT NOT NULL,
  create_time DATETIME NOT NULL,
  revoke_time DATETIME
);
CREATE UNIQUE INDEX uk_api_key_hash ON tb_api_key (hash);
CREATE INDEX ix_api_key_shop ON tb_api_key (shop_id, revoke_time);

ALTER TABLE tb_outbox ADD COLUMN body TEXT;
