-- Vouchers that were withdrawn, shops that were closed, and why an order moved.

-- +goose NO TRANSACTION
-- +goose Up
-- A shop's rows. voucher_id is 0 for the shop itself. at_start is JSON: what there was to end.
CREATE TABLE IF NOT EXISTS tb_ending (
  shop_id BIGINT NOT NULL,
  voucher_id BIGINT NOT NULL,
  actor_id BIGINT NOT NULL,
  reason VARCHAR(200) NOT NULL,
  at_start VARCHAR(255),
  create_time DATETIME(3) NOT NULL,
  PRIMARY KEY (shop_id, voucher_id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

ALTER TABLE tb_order_event ADD COLUMN withdrawn TINYINT NOT NULL DEFAULT 0, ADD COLUMN reason VARCHAR(200) NOT NULL DEFAULT '';
