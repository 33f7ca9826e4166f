-- The SQLite form of ../mysql/00011_event_counter.sql, which has the comments.

-- +goose Up
ALTER TABLE tb_order_event ADD COLUMN branch_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tb_order_event ADD COLUMN override INTEGER NOT NULL DEFAULT 0;
