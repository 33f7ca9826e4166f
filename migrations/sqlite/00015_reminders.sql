-- The SQLite form of ../mysql/00015_reminders.sql, which has the comments.

-- +goose Up
CREATE TABLE tb_reminder (
  voucher_id INTEGER NOT NULL,
  user_id INTEGER NOT NULL,
  shop_id INTEGER NOT NULL,
  wanted INTEGER NOT NULL,
  queued INTEGER NOT NULL,
  PRIMARY KEY (voucher_id, user_id)
);
CREATE INDEX ix_reminder_unsent ON tb_reminder (voucher_id, wanted, queued);
