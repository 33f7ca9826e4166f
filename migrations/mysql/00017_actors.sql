-- What a shop calls those who act for it, and whether it has closed.

-- +goose NO TRANSACTION
-- +goose Up
-- Global. actor_id is a user's ID, or an API key's with a minus sign. A row stays when they leave, so that the past keeps their name.
CREATE TABLE IF NOT EXISTS tb_shop_actor (
  shop_id BIGINT NOT NULL,
  actor_id BIGINT NOT NULL,
  name VARCHAR(32) NOT NULL,
  top_up_limit BIGINT,
  PRIMARY KEY (actor_id, shop_id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

ALTER TABLE tb_shop ADD COLUMN close_time DATETIME(3);
