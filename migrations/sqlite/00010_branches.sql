-- The SQLite form of ../mysql/00010_branches.sql, which has the comments.

-- +goose Up
ALTER TABLE tb_shop ADD COLUMN head_id INTEGER NOT NULL DEFAULT 0;
CREATE INDEX ix_shop_head ON tb_shop (head_id);
