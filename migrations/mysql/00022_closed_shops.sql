-- This finds the closed shops, which the lists leave out.

-- +goose NO TRANSACTION
-- +goose Up
ALTER TABLE tb_shop ADD KEY ix_shop_closed (close_time);
