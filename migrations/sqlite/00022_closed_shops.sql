-- The SQLite form of ../mysql/00022_closed_shops.sql, which has the comments.

-- +goose Up
CREATE INDEX ix_shop_closed ON tb_shop (close_time);
