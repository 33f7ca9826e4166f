-- The SQLite form of ../mysql/00008_terms.sql, which has the comments.

-- +goose Up
CREATE TABLE tb_past_terms (
  voucher_id INTEGER NOT NULL,
  terms_version INTEGER NOT NULL,
  shop_id INTEGER NOT NULL,
  rules TEXT NOT NULL,
  limit_per_buyer INTEGER NOT NULL,
  use_from DATETIME,
  valid_days INTEGER,
  use_hours TEXT,
  closed_dates TEXT,
  all_branches INTEGER NOT NULL,
  PRIMARY KEY (voucher_id, terms_version)
);
CREATE INDEX ix_past_terms_chain ON tb_past_terms (shop_id, all_branches);

ALTER TABLE tb_voucher ADD COLUMN terms_version INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tb_voucher ADD COLUMN limit_per_buyer INTEGER NOT NULL DEFAULT 1;
ALTER TABLE tb_voucher ADD COLUMN use_from DATETIME;
ALTER TABLE tb_voucher ADD COLUMN valid_days INTEGER;
ALTER TABLE tb_voucher ADD COLUMN use_hours TEXT;
ALTER TABLE tb_voucher ADD COLUMN closed_dates TEXT;
ALTER TABLE tb_voucher ADD COLUMN all_branches INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tb_voucher ADD COLUMN series_id INTEGER NOT NULL DEFAULT 0;
CREATE INDEX ix_voucher_chain ON tb_voucher (shop_id, all_branches);
