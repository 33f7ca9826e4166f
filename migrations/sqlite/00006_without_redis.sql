-- The SQLite form of ../mysql/00006_without_redis.sql, which has the comments.

-- +goose Up
CREATE TABLE tb_sequence (
  name TEXT NOT NULL,
  value INTEGER NOT NULL,
  PRIMARY KEY (name)
);

CREATE TABLE tb_notice (
  subject TEXT NOT NULL,
  number INTEGER NOT NULL,
  create_time DATETIME NOT NULL,
  PRIMARY KEY (subject)
);
CREATE INDEX ix_notice_number ON tb_notice (number);
