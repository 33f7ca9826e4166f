-- These find the imported comments of a blog or an account that is deleted.

-- +goose NO TRANSACTION
-- +goose Up
ALTER TABLE tb_blog_comments ADD KEY ix_comment_blog (blog_id), ADD KEY ix_comment_user (user_id);
