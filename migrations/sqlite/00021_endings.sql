-- The SQLite form of ../mysql/00021_endings.sql, which has the comments.

-- +goose Up
CREATE TABLE tb_ending (
  shop_id INTEGER NOT NULL,
  voucher_id INTEGER NOT NULL,
  actor_id INTEGER NOT NULL,
  reason TEXT NOT NULL,
  at_start TEXT,
  create_time DATETIME NOT NULL,
  PRIMARY KEY (shop_id, voucher_id)
);

ALTER TABLE tb_order_event ADD COLUMN withdrawn INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tb_order_event ADD COLUMN reason TEXT NOT NULL DEFAULT '';
