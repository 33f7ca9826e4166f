-- A voucher's terms. Its row has the present version. Versions count from 0.

-- +goose NO TRANSACTION
-- +goose Up
-- A shop's row: a version that an edit has replaced. It is never changed. use_hours and closed_dates are JSON arrays.
CREATE TABLE IF NOT EXISTS tb_past_terms (
  voucher_id BIGINT NOT NULL,
  terms_version INT NOT NULL,
  shop_id BIGINT NOT NULL,
  rules VARCHAR(1024) NOT NULL,
  limit_per_buyer INT NOT NULL,
  use_from DATETIME(3),
  valid_days INT,
  use_hours TEXT,
  closed_dates TEXT,
  all_branches TINYINT NOT NULL,
  PRIMARY KEY (voucher_id, terms_version),
  KEY ix_past_terms_chain (shop_id, all_branches)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

ALTER TABLE tb_voucher
  ADD COLUMN terms_version INT NOT NULL DEFAULT 0,
  ADD COLUMN limit_per_buyer INT NOT NULL DEFAULT 1,
  ADD COLUMN use_from DATETIME(3),
  ADD COLUMN valid_days INT,
  ADD COLUMN use_hours TEXT,
  ADD COLUMN closed_dates TEXT,
  ADD COLUMN all_branches TINYINT NOT NULL DEFAULT 0,
  ADD COLUMN series_id BIGINT NOT NULL DEFAULT 0,
  ADD KEY ix_voucher_chain (shop_id, all_branches);
