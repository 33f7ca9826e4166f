-- Finds the sales of all shops that have not ended. A purchase does not touch this key.

-- +goose NO TRANSACTION
-- +goose Up
ALTER TABLE tb_seckill_voucher ADD KEY ix_sale_end (end_time);
