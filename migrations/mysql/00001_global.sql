-- Tables that belong to no shop. DDL is not transactional here, so every
-- statement is safe to run again.

-- +goose NO TRANSACTION
-- +goose Up
CREATE TABLE IF NOT EXISTS tb_setting (
  name VARCHAR(64) NOT NULL,
  value VARCHAR(255) NOT NULL,
  PRIMARY KEY (name)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS tb_user (
  id BIGINT NOT NULL AUTO_INCREMENT,
  phone VARCHAR(32) NOT NULL,
  password VARCHAR(128) NOT NULL DEFAULT '',
  nick_name VARCHAR(32) NOT NULL DEFAULT '',
  icon VARCHAR(255) NOT NULL DEFAULT '',
  is_admin TINYINT NOT NULL DEFAULT 0,
  create_time DATETIME(3) NOT NULL,
  update_time DATETIME(3) NOT NULL,
  PRIMARY KEY (id),
  UNIQUE KEY uk_user_phone (phone)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS tb_user_token (
  hash VARCHAR(64) NOT NULL,
  user_id BIGINT NOT NULL,
  expire_time DATETIME(3) NOT NULL,
  PRIMARY KEY (hash),
  KEY ix_token_expiry (expire_time),
  KEY ix_token_user (user_id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS tb_shop_type (
  id BIGINT NOT NULL AUTO_INCREMENT,
  name VARCHAR(32) NOT NULL,
  icon VARCHAR(255) NOT NULL DEFAULT '',
  sort INT NOT NULL DEFAULT 0,
  PRIMARY KEY (id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

INSERT IGNORE INTO tb_shop_type (id, name, icon, sort) VALUES
  (1, '美食', '/types/ms.png', 1),
  (2, 'KTV', '/types/KTV.png', 2),
  (3, '丽人·美发', '/types/lrmf.png', 3),
  (4, '健身运动', '/types/jsyd.png', 10),
  (5, '按摩·足疗', '/types/amzl.png', 5),
  (6, '美容SPA', '/types/spa.png', 6),
  (7, '亲子游乐', '/types/qzyl.png', 7),
  (8, '酒吧', '/types/jiuba.png', 8),
  (9, '轰趴馆', '/types/hpg.png', 9),
  (10, '美睫·美甲', '/types/mjmj.png', 4);

CREATE TABLE IF NOT EXISTS tb_shop (
  id BIGINT NOT NULL AUTO_INCREMENT,
  name VARCHAR(128) NOT NULL,
  type_id BIGINT NOT NULL,
  images VARCHAR(1024) NOT NULL DEFAULT '',
  area VARCHAR(128) NOT NULL DEFAULT '',
  address VARCHAR(255) NOT NULL,
  x DOUBLE NOT NULL DEFAULT 0,
  y DOUBLE NOT NULL DEFAULT 0,
  avg_price BIGINT NOT NULL DEFAULT 0,
  sold BIGINT NOT NULL DEFAULT 0,
  comments BIGINT NOT NULL DEFAULT 0,
  score INT NOT NULL DEFAULT 0,
  open_hours VARCHAR(64) NOT NULL DEFAULT '',
  create_time DATETIME(3) NOT NULL,
  update_time DATETIME(3) NOT NULL,
  PRIMARY KEY (id),
  KEY ix_shop_place (type_id, y, x, score, comments),
  KEY ix_shop_name (name)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS tb_shop_staff (
  shop_id BIGINT NOT NULL,
  user_id BIGINT NOT NULL,
  role VARCHAR(16) NOT NULL,
  PRIMARY KEY (shop_id, user_id),
  KEY ix_staff_user (user_id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- Gives each voucher its ID, and says which shop (and so which shard) has it.
CREATE TABLE IF NOT EXISTS tb_voucher_shop (
  id BIGINT NOT NULL AUTO_INCREMENT,
  shop_id BIGINT NOT NULL,
  PRIMARY KEY (id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
