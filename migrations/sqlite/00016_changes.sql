-- The SQLite form of ../mysql/00016_changes.sql, which has the comments.

-- +goose Up
CREATE TABLE tb_change (
  id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
  shop_id INTEGER NOT NULL,
  actor_id INTEGER NOT NULL,
  subject TEXT NOT NULL,
  subject_id INTEGER NOT NULL,
  name TEXT NOT NULL,
  action TEXT NOT NULL,
  fields TEXT NOT NULL,
  create_time DATETIME NOT NULL
);
CREATE INDEX ix_change_time ON tb_change (create_time);
CREATE INDEX ix_change_shop ON tb_change (shop_id, create_time);
CREATE INDEX ix_change_subject ON tb_change (subject, subject_id);

CREATE TABLE tb_voucher_change (
  id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
  shop_id INTEGER NOT NULL,
  actor_id INTEGER NOT NULL,
  subject TEXT NOT NULL,
  subject_id INTEGER NOT NULL,
  name TEXT NOT NULL,
  action TEXT NOT NULL,
  fields TEXT NOT NULL,
  create_time DATETIME NOT NULL
);
CREATE INDEX ix_voucher_change_time ON tb_voucher_change (create_time);
CREATE INDEX ix_voucher_change_shop ON tb_voucher_change (shop_id, create_time);
CREATE INDEX ix_voucher_change_subject ON tb_voucher_change (subject, subject_id);
