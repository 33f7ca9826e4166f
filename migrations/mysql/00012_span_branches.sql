-- What each branch had redeemed before the span's end, as JSON; NULL if none had.

-- +goose NO TRANSACTION
-- +goose Up
ALTER TABLE tb_span ADD COLUMN branches MEDIUMTEXT;
