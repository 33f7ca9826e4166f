-- The SQLite form of ../mysql/00005_summaries.sql, which has the comments.

-- +goose Up
CREATE TABLE tb_span (
  shop_id INTEGER NOT NULL,
  start_time DATETIME NOT NULL,
  end_time DATETIME NOT NULL,
  orders INTEGER NOT NULL,
  flows TEXT NOT NULL,
  PRIMARY KEY (shop_id, end_time)
);
CREATE UNIQUE INDEX uk_span_start ON tb_span (shop_id, start_time);

CREATE TABLE tb_span_status (
  shop_id INTEGER NOT NULL,
  status INTEGER NOT NULL,
  start_time DATETIME NOT NULL,
  orders INTEGER NOT NULL,
  PRIMARY KEY (shop_id, status, start_time)
) WITHOUT ROWID;

CREATE TABLE tb_voucher_status (
  shop_id INTEGER NOT NULL,
  voucher_id INTEGER NOT NULL,
  status INTEGER NOT NULL,
  orders INTEGER NOT NULL,
  PRIMARY KEY (shop_id, voucher_id, status)
) WITHOUT ROWID;
