-- This finds the likes of an account that is deleted.

-- +goose NO TRANSACTION
-- +goose Up
ALTER TABLE tb_blog_like ADD KEY ix_like_user (user_id);
