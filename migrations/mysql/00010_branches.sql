-- A branch's head shop; 0 for any other shop.

-- +goose NO TRANSACTION
-- +goose Up
ALTER TABLE tb_shop ADD COLUMN head_id BIGINT NOT NULL DEFAULT 0, ADD KEY ix_shop_head (head_id);
