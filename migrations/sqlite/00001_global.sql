-- The SQLite form of ../mysql/00001_global.sql, which has the comments.

-- +goose Up
CREATE TABLE tb_setting (
  name TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (name)
);

CREATE TABLE tb_user (
  id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
  phone TEXT NOT NULL,
  password TEXT NOT NULL DEFAULT '',
  nick_name TEXT NOT NULL DEFAULT '',
  icon TEXT NOT NULL DEFAULT '',
  is_admin INTEGER NOT NULL DEFAULT 0,
  create_time DATETIME NOT NULL,
  update_time DATETIME NOT NULL
);
CREATE UNIQUE INDEX uk_user_phone ON tb_user (phone);

CREATE TABLE tb_user_token (
  hash TEXT NOT NULL,
  user_id INTEGER NOT NULL,
  expire_time DATETIME NOT NULL,
  PRIMARY KEY (hash)
);
CREATE INDEX ix_token_expiry ON tb_user_token (expire_time);
CREATE INDEX ix_token_user ON tb_user_token (user_id);

CREATE TABLE tb_shop_type (
  id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  icon TEXT NOT NULL DEFAULT '',
  sort INTEGER NOT NULL DEFAULT 0
);

INSERT INTO tb_shop_type (id, name, icon, sort) VALUES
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

CREATE TABLE tb_shop (
  id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  type_id INTEGER NOT NULL,
  images TEXT NOT NULL DEFAULT '',
  area TEXT NOT NULL DEFAULT '',
  address TEXT NOT NULL,
  x REAL NOT NULL DEFAULT 0,
  y REAL NOT NULL DEFAULT 0,
  avg_price INTEGER NOT NULL DEFAULT 0,
  sold INTEGER NOT NULL DEFAULT 0,
  comments INTEGER NOT NULL DEFAULT 0,
  score INTEGER NOT NULL DEFAULT 0,
  open_hours TEXT NOT NULL DEFAULT '',
  create_time DATETIME NOT NULL,
  update_time DATETIME NOT NULL
);
CREATE INDEX ix_shop_place ON tb_shop (type_id, y, x, score, comments);
CREATE INDEX ix_shop_name ON tb_shop (name);

CREATE TABLE tb_shop_staff (
  shop_id INTEGER NOT NULL,
  user_id INTEGER NOT NULL,
  role TEXT NOT NULL,
  PRIMARY KEY (shop_id, user_id)
);
CREATE INDEX ix_staff_user ON tb_shop_staff (user_id);

CREATE TABLE tb_voucher_shop (
  id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
  shop_id INTEGER NOT NULL
);
