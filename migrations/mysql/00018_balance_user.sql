-- This finds a user's balances at all shops.

-- +goose NO TRANSACTION
-- +goose Up
ALTER TABLE tb_balance ADD KEY ix_balance_user (user_id);
