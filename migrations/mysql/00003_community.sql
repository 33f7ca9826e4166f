-- Profiles, check-ins, blogs, follows and uploads. None belongs to a shop.

-- +goose NO TRANSACTION
-- +goose Up
CREATE TABLE IF NOT EXISTS tb_user_info (
  user_id BIGINT NOT NULL,
  city VARCHAR(64) NOT NULL DEFAULT '',
  introduce VARCHAR(128) NOT NULL DEFAULT '',
  gender TINYINT NOT NULL DEFAULT 0,
  birthday VARCHAR(10) NOT NULL DEFAULT '',
  credits BIGINT NOT NULL DEFAULT 0,
  level INT NOT NULL DEFAULT 0,
  create_time DATETIME(3) NOT NULL,
  update_time DATETIME(3) NOT NULL,
  PRIMARY KEY (user_id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- date is a business day, written 2026-11-11.
CREATE TABLE IF NOT EXISTS tb_sign (
  user_id BIGINT NOT NULL,
  date VARCHAR(10) NOT NULL,
  is_backup TINYINT NOT NULL DEFAULT 0,
  PRIMARY KEY (user_id, date)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- liked may exceed the rows of tb_blog_like: imported likes have no names.
CREATE TABLE IF NOT EXISTS tb_blog (
  id BIGINT NOT NULL AUTO_INCREMENT,
  shop_id BIGINT NOT NULL,
  user_id BIGINT NOT NULL,
  title VARCHAR(255) NOT NULL,
  images VARCHAR(2048) NOT NULL DEFAULT '',
  content TEXT NOT NULL,
  liked BIGINT NOT NULL DEFAULT 0,
  comments BIGINT NOT NULL DEFAULT 0,
  create_time DATETIME(3) NOT NULL,
  update_time DATETIME(3) NOT NULL,
  PRIMARY KEY (id),
  KEY ix_blog_user (user_id, create_time),
  KEY ix_blog_liked (liked)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS tb_blog_like (
  id BIGINT NOT NULL AUTO_INCREMENT,
  blog_id BIGINT NOT NULL,
  user_id BIGINT NOT NULL,
  create_time DATETIME(3) NOT NULL,
  PRIMARY KEY (id),
  UNIQUE KEY uk_like_user (blog_id, user_id),
  KEY ix_like_blog (blog_id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- No route reads comments. The table keeps those that an import brings.
CREATE TABLE IF NOT EXISTS tb_blog_comments (
  id BIGINT NOT NULL AUTO_INCREMENT,
  user_id BIGINT NOT NULL,
  blog_id BIGINT NOT NULL,
  parent_id BIGINT NOT NULL,
  answer_id BIGINT NOT NULL,
  content TEXT NOT NULL,
  liked BIGINT NOT NULL DEFAULT 0,
  status TINYINT NOT NULL DEFAULT 0,
  create_time DATETIME(3) NOT NULL,
  update_time DATETIME(3) NOT NULL,
  PRIMARY KEY (id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS tb_follow (
  id BIGINT NOT NULL AUTO_INCREMENT,
  user_id BIGINT NOT NULL,
  follow_user_id BIGINT NOT NULL,
  create_time DATETIME(3) NOT NULL,
  PRIMARY KEY (id),
  UNIQUE KEY uk_follow (user_id, follow_user_id),
  KEY ix_follow_fans (follow_user_id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS tb_upload (
  name VARCHAR(128) NOT NULL,
  user_id BIGINT NOT NULL,
  size BIGINT NOT NULL,
  create_time DATETIME(3) NOT NULL,
  PRIMARY KEY (name),
  KEY ix_upload_user (user_id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
