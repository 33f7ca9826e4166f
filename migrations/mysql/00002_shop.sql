-- Tables whose rows belong to one shop, and are sharded by shop_id.

-- +goose NO TRANSACTION
-- +goose Up
CREATE TABLE IF NOT EXISTS tb_voucher (
  id BIGINT NOT NULL,
  shop_id BIGINT NOT NULL,
  title VARCHAR(255) NOT NULL,
  sub_title VARCHAR(255) NOT NULL DEFAULT '',
  rules VARCHAR(1024) NOT NULL DEFAULT '',
  pay_value BIGINT NOT NULL,
  actual_value BIGINT NOT NULL,
  type TINYINT NOT NULL,
  status TINYINT NOT NULL,
  pay_within INT,
  use_by DATETIME(3),
  create_time DATETIME(3) NOT NULL,
  update_time DATETIME(3) NOT NULL,
  PRIMARY KEY (id),
  KEY ix_voucher_shop (shop_id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- total is what was put on sale: it always equals stock plus the live orders.
CREATE TABLE IF NOT EXISTS tb_seckill_voucher (
  voucher_id BIGINT NOT NULL,
  shop_id BIGINT NOT NULL,
  stock BIGINT NOT NULL,
  total BIGINT NOT NULL,
  begin_time DATETIME(3) NOT NULL,
  end_time DATETIME(3) NOT NULL,
  PRIMARY KEY (voucher_id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- Every index here is paid for by every purchase. The unique key starts with
-- user_id so that it also finds a buyer's orders; the others are appended to in order.
CREATE TABLE IF NOT EXISTS tb_voucher_order (
  id BIGINT NOT NULL,
  shop_id BIGINT NOT NULL,
  user_id BIGINT NOT NULL,
  voucher_id BIGINT NOT NULL,
  title VARCHAR(255) NOT NULL,
  pay_value BIGINT NOT NULL,
  actual_value BIGINT NOT NULL,
  status TINYINT NOT NULL,
  pay_type TINYINT NOT NULL DEFAULT 0,
  live INT,
  pay_by DATETIME(3),
  use_by DATETIME(3),
  due_time DATETIME(3),
  create_time DATETIME(3) NOT NULL,
  pay_time DATETIME(3),
  use_time DATETIME(3),
  refund_time DATETIME(3),
  update_time DATETIME(3) NOT NULL,
  PRIMARY KEY (id),
  UNIQUE KEY uk_order_live (user_id, voucher_id, live),
  KEY ix_order_voucher (shop_id, voucher_id, id, status),
  KEY ix_order_time (shop_id, create_time),
  KEY ix_order_due (due_time)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS tb_order_event (
  id BIGINT NOT NULL AUTO_INCREMENT,
  shop_id BIGINT NOT NULL,
  order_id BIGINT NOT NULL,
  move VARCHAR(16) NOT NULL,
  from_status TINYINT NOT NULL,
  to_status TINYINT NOT NULL,
  pay_type TINYINT NOT NULL,
  amount BIGINT NOT NULL,
  actor_id BIGINT NOT NULL,
  create_time DATETIME(3) NOT NULL,
  PRIMARY KEY (id),
  KEY ix_event_order (order_id, shop_id),
  KEY ix_event_time (shop_id, create_time, from_status, to_status, pay_type, amount)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- A code is made when its buyer first looks at the order, which keeps a
-- randomly ordered index off the purchase path.
CREATE TABLE IF NOT EXISTS tb_redeem_code (
  order_id BIGINT NOT NULL,
  shop_id BIGINT NOT NULL,
  code VARCHAR(12) NOT NULL,
  PRIMARY KEY (order_id),
  UNIQUE KEY uk_redeem_code (shop_id, code)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS tb_balance (
  shop_id BIGINT NOT NULL,
  user_id BIGINT NOT NULL,
  amount BIGINT NOT NULL,
  PRIMARY KEY (shop_id, user_id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS tb_balance_entry (
  id BIGINT NOT NULL AUTO_INCREMENT,
  shop_id BIGINT NOT NULL,
  user_id BIGINT NOT NULL,
  kind VARCHAR(16) NOT NULL,
  amount BIGINT NOT NULL,
  balance BIGINT NOT NULL,
  order_id BIGINT NOT NULL,
  actor_id BIGINT NOT NULL,
  create_time DATETIME(3) NOT NULL,
  PRIMARY KEY (id),
  KEY ix_entry_user (shop_id, user_id),
  KEY ix_entry_kind (shop_id, kind, create_time),
  KEY ix_entry_order (order_id, shop_id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS tb_payment (
  id BIGINT NOT NULL AUTO_INCREMENT,
  shop_id BIGINT NOT NULL,
  order_id BIGINT NOT NULL,
  pay_type TINYINT NOT NULL,
  transaction_id VARCHAR(128) NOT NULL,
  amount BIGINT NOT NULL,
  applied TINYINT NOT NULL,
  status TINYINT NOT NULL,
  reason VARCHAR(16) NOT NULL DEFAULT '',
  refund_id VARCHAR(128) NOT NULL DEFAULT '',
  refund_by BIGINT NOT NULL DEFAULT 0,
  create_time DATETIME(3) NOT NULL,
  refund_time DATETIME(3),
  PRIMARY KEY (id),
  UNIQUE KEY uk_payment_transaction (shop_id, pay_type, transaction_id),
  KEY ix_payment_order (order_id, shop_id),
  KEY ix_payment_status (shop_id, status)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS tb_idempotency (
  shop_id BIGINT NOT NULL,
  user_id BIGINT NOT NULL,
  route VARCHAR(16) NOT NULL,
  request_key VARCHAR(255) NOT NULL,
  request_hash VARCHAR(64) NOT NULL,
  reply TEXT NOT NULL,
  create_time DATETIME(3) NOT NULL,
  PRIMARY KEY (shop_id, user_id, route, request_key)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
