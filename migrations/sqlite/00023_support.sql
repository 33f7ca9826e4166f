-- The SQLite form of ../mysql/00023_support.sql, which has the comments.

-- +goose Up
CREATE TABLE tb_till (
  shop_id INTEGER NOT NULL,
  actor_id INTEGER NOT NULL,
  PRIMARY KEY (shop_id, actor_id)
);

CREATE INDEX ix_payment_transaction ON tb_payment (transaction_id);
