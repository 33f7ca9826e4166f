-- The version of its voucher's terms that an order keeps. The default gives earlier orders the terms as they stand now, with no row rewritten.

-- +goose NO TRANSACTION
-- +goose Up
ALTER TABLE tb_voucher_order ADD COLUMN terms_version INT NOT NULL DEFAULT 0;
