-- The SQLite form of ../mysql/00025_reminder_user.sql, which has the comments.

-- +goose Up
CREATE INDEX ix_reminder_user ON tb_reminder (user_id);
