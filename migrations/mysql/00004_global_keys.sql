-- tb_idempotency for requests that write to the global tables, so that a key commits with its effect.

-- +goose NO TRANSACTION
-- +goose Up
CREATE TABLE IF NOT EXISTS tb_global_idempotency (
  user_id BIGINT NOT NULL,
  route VARCHAR(16) NOT NULL,
  request_key VARCHAR(255) NOT NULL,
  request_hash VARCHAR(64) NOT NULL,
  reply TEXT NOT NULL,
  create_time DATETIME(3) NOT NULL,
  PRIMARY KEY (user_id, route, request_key)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
