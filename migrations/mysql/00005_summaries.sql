-- Summaries that keep reports quick. A background job derives them from orders and events; no sale writes them.

-- +goose NO TRANSACTION
-- +goose Up
-- A shop's past is cut into spans of time, with no gaps. orders and flows (JSON) sum up all that came before end_time.
CREATE TABLE IF NOT EXISTS tb_span (
  shop_id BIGINT NOT NULL,
  start_time DATETIME(3) NOT NULL,
  end_time DATETIME(3) NOT NULL,
  orders BIGINT NOT NULL,
  flows TEXT NOT NULL,
  PRIMARY KEY (shop_id, end_time),
  UNIQUE KEY uk_span_start (shop_id, start_time)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- How many of the orders that were placed in a span had a status when the shop's last span ended.
CREATE TABLE IF NOT EXISTS tb_span_status (
  shop_id BIGINT NOT NULL,
  status TINYINT NOT NULL,
  start_time DATETIME(3) NOT NULL,
  orders BIGINT NOT NULL,
  PRIMARY KEY (shop_id, status, start_time)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- The same for the orders of a voucher that were placed in any span.
CREATE TABLE IF NOT EXISTS tb_voucher_status (
  shop_id BIGINT NOT NULL,
  voucher_id BIGINT NOT NULL,
  status TINYINT NOT NULL,
  orders BIGINT NOT NULL,
  PRIMARY KEY (shop_id, voucher_id, status)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
