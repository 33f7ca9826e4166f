-- The SQLite form of ../mysql/00003_community.sql, which has the comments.

-- +goose Up
CREATE TABLE tb_user_info (
  user_id INTEGER NOT NULL,
  city TEXT NOT NULL DEFAULT '',
  introduce TEXT NOT NULL DEFAULT '',
  gender INTEGER NOT NULL DEFAULT 0,
  birthday TEXT NOT NULL DEFAULT '',
  credits INTEGER NOT NULL DEFAULT 0,
  level INTEGER NOT NULL DEFAULT 0,
  create_time DATETIME NOT NULL,
  update_time DATETIME NOT NULL,
  PRIMARY KEY (user_id)
);

CREATE TABLE tb_sign (
  user_id INTEGER NOT NULL,
  date TEXT NOT NULL,
  is_backup INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (user_id, date)
);

CREATE TABLE tb_blog (
  id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
  shop_id INTEGER NOT NULL,
  user_id INTEGER NOT NULL,
  title TEXT NOT NULL,
  images TEXT NOT NULL DEFAULT '',
  content TEXT NOT NULL,
  liked INTEGER NOT NULL DEFAULT 0,
  comments INTEGER NOT NULL DEFAULT 0,
  create_time DATETIME NOT NULL,
  update_time DATETIME NOT NULL
);
CREATE INDEX ix_blog_user ON tb_blog (user_id, create_time);
CREATE INDEX ix_blog_liked ON tb_blog (liked);

CREATE TABLE tb_blog_like (
  id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
  blog_id INTEGER NOT NULL,
  user_id INTEGER NOT NULL,
  create_time DATETIME NOT NULL
);
CREATE UNIQUE INDEX uk_like_user ON tb_blog_like (blog_id, user_id);
CREATE INDEX ix_like_blog ON tb_blog_like (blog_id);

CREATE TABLE tb_blog_comments (
  id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
  user_id INTEGER NOT NULL,
  blog_id INTEGER NOT NULL,
  parent_id INTEGER NOT NULL,
  answer_id INTEGER NOT NULL,
  content TEXT NOT NULL,
  liked INTEGER NOT NULL DEFAULT 0,
  status INTEGER NOT NULL DEFAULT 0,
  create_time DATETIME NOT NULL,
  update_time DATETIME NOT NULL
);

CREATE TABLE tb_follow (
  id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
  user_id INTEGER NOT NULL,
  follow_user_id INTEGER NOT NULL,
  create_time DATETIME NOT NULL
);
CREATE UNIQUE INDEX uk_follow ON tb_follow (user_id, follow_user_id);
CREATE INDEX ix_follow_fans ON tb_follow (follow_user_id);

CREATE TABLE tb_upload (
  name TEXT NOT NULL,
  user_id INTEGER NOT NULL,
  size INTEGER NOT NULL,
  create_time DATETIME NOT NULL,
  PRIMARY KEY (name)
);
CREATE INDEX ix_upload_user ON tb_upload (user_id);
