-- The SQLite form of ../mysql/00024_like_user.sql, which has the comments.

-- +goose Up
CREATE INDEX ix_like_user ON tb_blog_like (user_id);
