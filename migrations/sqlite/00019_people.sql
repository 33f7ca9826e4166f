-- The SQLite form of ../mysql/00019_people.sql, which has the comments.

-- +goose Up
ALTER TABLE tb_user ADD COLUMN ban_time DATETIME;
ALTER TABLE tb_user ADD COLUMN ban_reason TEXT NOT NULL DEFAULT '';
ALTER TABLE tb_user ADD COLUMN delete_time DATETIME;
CREATE INDEX ix_user_standing ON tb_user (is_admin, ban_time);
