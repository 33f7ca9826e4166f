-- These find the running and the coming sales of all shops. A purchase touches neither.

-- +goose NO TRANSACTION
-- +goose Up
ALTER TABLE tb_seckill_voucher ADD KEY ix_sale_end (end_time, begin_time), ADD KEY ix_sale_begin (begin_time);
