-- The SQLite form of ../mysql/00013_deals.sql, which has the comments.

-- +goose Up
CREATE INDEX ix_sale_end ON tb_seckill_voucher (end_time, begin_time);
CREATE INDEX ix_sale_begin ON tb_seckill_voucher (begin_time);
