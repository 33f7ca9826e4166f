-- The SQLite form of ../mysql/00026_comment_keys.sql, which has the comments.

-- +goose Up
CREATE INDEX ix_comment_blog ON tb_blog_comments (blog_id);
CREATE INDEX ix_comment_user ON tb_blog_comments (user_id);
