-- The SQLite form of ../mysql/00012_span_branches.sql, which has the comments.

-- +goose Up
ALTER TABLE tb_span ADD COLUMN branches TEXT;
