-- This finds the reminders of an account that is deleted.

-- +goose NO TRANSACTION
-- +goose Up
ALTER TABLE tb_reminder ADD KEY ix_reminder_user (user_id);
