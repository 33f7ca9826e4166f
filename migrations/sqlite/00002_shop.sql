-- The SQLite form of ../mysql/00002_shop.sql, which has the comments.

-- +goose Up
CREATE TABLE tb_voucher (
  id INTEGER NOT NULL,
  shop_id INTEGER NOT NULL,
  title TEXT NOT NULL,
  sub_title TEXT NOT NULL DEFAULT '',
  rules TEXT NOT NULL DEFAULT '',
  pay_value INTEGER NOT NULL,
  actual_value INTEGER NOT NULL,
  type INTEGER NOT NULL,
  status INTEGER NOT NULL,
  pay_within INTEGER,
  use_by DATETIME,
  create_time DATETIME NOT NULL,
  update_time DATETIME NOT NULL,
  PRIMARY KEY (id)
);
CREATE INDEX ix_voucher_shop ON tb_voucher (shop_id);

CREATE TABLE tb_seckill_voucher (
  voucher_id INTEGER NOT NULL,
  shop_id INTEGER NOT NULL,
  stock INTEGER NOT NULL,
  total INTEGER NOT NULL,
  begin_time DATETIME NOT NULL,
  end_time DATETIME NOT NULL,
  PRIMARY KEY (voucher_id)
);

CREATE TABLE tb_voucher_order (
  id INTEGER NOT NULL,
  shop_id INTEGER NOT NULL,
  user_id INTEGER NOT NULL,
  voucher_id INTEGER NOT NULL,
  title TEXT NOT NULL,
  pay_value INTEGER NOT NULL,
  actual_value INTEGER NOT NULL,
  status INTEGER NOT NULL,
  pay_type INTEGER NOT NULL DEFAULT 0,
  live INTEGER,
  pay_by DATETIME,
  use_by DATETIME,
  due_time DATETIME,
  create_time DATETIME NOT NULL,
  pay_time DATETIME,
  use_time DATETIME,
  refund_time DATETIME,
  update_time DATETIME NOT NULL,
  PRIMARY KEY (id)
);
CREATE UNIQUE INDEX uk_order_live ON tb_voucher_order (user_id, voucher_id, live);
CREATE INDEX ix_order_voucher ON tb_voucher_order (shop_id, voucher_id, id, status);
CREATE INDEX ix_order_time ON tb_voucher_order (shop_id, create_time);
CREATE INDEX ix_order_due ON tb_voucher_order (due_time);

CREATE TABLE tb_order_event (
  id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
  shop_id INTEGER NOT NULL,
  order_id INTEGER NOT NULL,
  move TEXT NOT NULL,
  from_status INTEGER NOT NULL,
  to_status INTEGER NOT NULL,
  pay_type INTEGER NOT NULL,
  amount INTEGER NOT NULL,
  actor_id INTEGER NOT NULL,
  create_time DATETIME NOT NULL
);
CREATE INDEX ix_event_order ON tb_order_event (order_id, shop_id);
CREATE INDEX ix_event_time ON tb_order_event (shop_id, create_time, from_status, to_status, pay_type, amount);

CREATE TABLE tb_redeem_code (
  order_id INTEGER NOT NULL,
  shop_id INTEGER NOT NULL,
  code TEXT NOT NULL,
  PRIMARY KEY (order_id)
);
CREATE UNIQUE INDEX uk_redeem_code ON tb_redeem_code (shop_id, code);

CREATE TABLE tb_balance (
  shop_id INTEGER NOT NULL,
  user_id INTEGER NOT NULL,
  amount INTEGER NOT NULL,
  PRIMARY KEY (shop_id, user_id)
);

CREATE TABLE tb_balance_entry (
  id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
  shop_id INTEGER NOT NULL,
  user_id INTEGER NOT NULL,
  kind TEXT NOT NULL,
  amount INTEGER NOT NULL,
  balance INTEGER NOT NULL,
  order_id INTEGER NOT NULL,
  actor_id INTEGER NOT NULL,
  create_time DATETIME NOT NULL
);
CREATE INDEX ix_entry_user ON tb_balance_entry (shop_id, user_id);
CREATE INDEX ix_entry_kind ON tb_balance_entry (shop_id, kind, create_time);
CREATE INDEX ix_entry_order ON tb_balance_entry (order_id, shop_id);

CREATE TABLE tb_payment (
  id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
  shop_id INTEGER NOT NULL,
  order_id INTEGER NOT NULL,
  pay_type INTEGER NOT NULL,
  transaction_id TEXT NOT NULL,
  amount INTEGER NOT NULL,
  applied INTEGER NOT NULL,
  status INTEGER NOT NULL,
  reason TEXT NOT NULL DEFAULT '',
  refund_id TEXT NOT NULL DEFAULT '',
  refund_by INTEGER NOT NULL DEFAULT 0,
  create_time DATETIME NOT NULL,
  refund_time DATETIME
);
CREATE UNIQUE INDEX uk_payment_transaction ON tb_payment (shop_id, pay_type, transaction_id);
CREATE INDEX ix_payment_order ON tb_payment (order_id, shop_id);
CREATE INDEX ix_payment_status ON tb_payment (shop_id, status);

CREATE TABLE tb_idempotency (
  shop_id INTEGER NOT NULL,
  user_id INTEGER NOT NULL,
  route TEXT NOT NULL,
  request_key TEXT NOT NULL,
  request_hash TEXT NOT NULL,
  reply TEXT NOT NULL,
  create_time DATETIME NOT NULL,
  PRIMARY KEY (shop_id, user_id, route, request_key)
);
