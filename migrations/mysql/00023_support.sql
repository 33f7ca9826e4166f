-- The limit on top-ups, and the search across shops.

-- +goose NO TRANSACTION
-- +goose Up
-- A shop's row, which is only ever locked: it makes the top-ups of an actor who has a limit take turns.
CREATE TABLE IF NOT EXISTS tb_till (
  shop_id BIGINT NOT NULL,
  actor_id BIGINT NOT NULL,
  PRIMARY KEY (shop_id, actor_id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

ALTER TABLE tb_payment ADD KEY ix_payment_transaction (transaction_id);
