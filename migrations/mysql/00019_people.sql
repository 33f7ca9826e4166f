-- Bans and deleted accounts. Both are in the user's row, so that the statement which stores a login can check them under its lock.

-- +goose NO TRANSACTION
-- +goose Up
-- An admin is never banned, so one key lists both the admins and the bans.
ALTER TABLE tb_user
  ADD COLUMN ban_time DATETIME(3),
  ADD COLUMN ban_reason VARCHAR(200) NOT NULL DEFAULT '',
  ADD COLUMN delete_time DATETIME(3),
  ADD KEY ix_user_standing (is_admin, ban_time);
