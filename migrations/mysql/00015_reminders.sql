-- Who wants to be told that a sale is about to open.

-- +goose NO TRANSACTION
-- +goose Up
-- A shop's row. It stays when its buyer no longer wants it, so that queued keeps them from getting a second message.
CREATE TABLE IF NOT EXISTS tb_reminder (
  voucher_id BIGINT NOT NULL,
  user_id BIGINT NOT NULL,
  shop_id BIGINT NOT NULL,
  wanted TINYINT NOT NULL,
  queued TINYINT NOT NULL,
  PRIMARY KEY (voucher_id, user_id),
  KEY ix_reminder_unsent (voucher_id, wanted, queued)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
