-- Which branch redeemed an order (0 is the order's own shop), and whether an owner set its terms aside.

-- +goose NO TRANSACTION
-- +goose Up
ALTER TABLE tb_order_event ADD COLUMN branch_id BIGINT NOT NULL DEFAULT 0, ADD COLUMN override TINYINT NOT NULL DEFAULT 0;
