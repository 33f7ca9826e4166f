-- The change log. A row commits with its change, so the log has a table on each side. Rows are only ever added.

-- +goose NO TRANSACTION
-- +goose Up
-- Global. shop_id is 0 for what belongs to no shop. fields is a JSON array.
CREATE TABLE IF NOT EXISTS tb_change (
  id BIGINT NOT NULL AUTO_INCREMENT,
  shop_id BIGINT NOT NULL,
  actor_id BIGINT NOT NULL,
  subject VARCHAR(16) NOT NULL,
  subject_id BIGINT NOT NULL,
  name VARCHAR(255) NOT NULL,
  action VARCHAR(16) NOT NULL,
  fields MEDIUMTEXT NOT NULL,
  create_time DATETIME(3) NOT NULL,
  PRIMARY KEY (id),
  KEY ix_change_time (create_time),
  KEY ix_change_shop (shop_id, create_time),
  KEY ix_change_subject (subject, subject_id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- A shop's rows: the changes of its vouchers.
CREATE TABLE IF NOT EXISTS tb_voucher_change (
  id BIGINT NOT NULL AUTO_INCREMENT,
  shop_id BIGINT NOT NULL,
  actor_id BIGINT NOT NULL,
  subject VARCHAR(16) NOT NULL,
  subject_id BIGINT NOT NULL,
  name VARCHAR(255) NOT NULL,
  action VARCHAR(16) NOT NULL,
  fields MEDIUMTEXT NOT NULL,
  create_time DATETIME(3) NOT NULL,
  PRIMARY KEY (id),
  KEY ix_voucher_change_time (create_time),
  KEY ix_voucher_change_shop (shop_id, create_time),
  KEY ix_voucher_change_subject (subject, subject_id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
