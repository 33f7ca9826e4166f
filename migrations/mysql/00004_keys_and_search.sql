-- Two more tables that belong to no shop.

-- +goose NO TRANSACTION
-- +goose Up
-- tb_idempotency for requests that write to the global tables, so that a key commits with its effect.
CREATE TABLE IF NOT EXISTS tb_global_idempotency (
  user_id BIGINT NOT NULL,
  route VARCHAR(16) NOT NULL,
  request_key VARCHAR(255) NOT NULL,
  request_hash VARCHAR(64) NOT NULL,
  reply TEXT NOT NULL,
  create_time DATETIME(3) NOT NULL,
  PRIMARY KEY (user_id, route, request_key)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- Shops' names as a search compares them. A row counts only while its name is still the shop's,
-- and a missing one only costs time. Folding can make 18 characters of one.
CREATE TABLE IF NOT EXISTS tb_folded_name (
  shop_id BIGINT NOT NULL,
  name VARCHAR(128) NOT NULL,
  folded VARCHAR(2304) NOT NULL,
  PRIMARY KEY (shop_id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
