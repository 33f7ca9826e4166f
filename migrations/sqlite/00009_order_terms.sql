-- The SQLite form of ../mysql/00009_order_terms.sql, which has the comments.

-- +goose Up
ALTER TABLE tb_voucher_order ADD COLUMN terms_version INTEGER NOT NULL DEFAULT 0;
