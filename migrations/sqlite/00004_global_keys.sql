-- The SQLite form of ../mysql/00004_global_keys.sql, which has the comments.

-- +goose Up
CREATE TABLE tb_global_idempotency (
  user_id INTEGER NOT NULL,
  route TEXT NOT NULL,
  request_key TEXT NOT NULL,
  request_hash TEXT NOT NULL,
  reply TEXT NOT NULL,
  create_time DATETIME NOT NULL,
  PRIMARY KEY (user_id, route, request_key)
);
