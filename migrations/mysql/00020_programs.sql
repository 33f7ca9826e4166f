-- What other programs need: a shop's API keys, and the bodies of webhooks.

-- +goose NO TRANSACTION
-- +goose Up
-- Global. A key's name and limit are in tb_shop_actor. A revoked key keeps its row, since the books name its ID.
CREATE TABLE IF NOT EXISTS tb_api_key (
  id BIGINT NOT NULL AUTO_INCREMENT,
  shop_id BIGINT NOT NULL,
  hash VARCHAR(64) NOT NULL,
  scopes VARCHAR(255) NOT NULL,
  tail VARCHAR(4) NOT NULL,
  create_time DATETIME(3) NOT NULL,
  revoke_time DATETIME(3),
  PRIMARY KEY (id),
  UNIQUE KEY uk_api_key_hash (hash),
  KEY ix_api_key_shop (shop_id, revoke_time)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

ALTER TABLE tb_outbox ADD COLUMN body TEXT;
