-- The SQLite form of ../mysql/00017_actors.sql, which has the comments.

-- +goose Up
CREATE TABLE tb_shop_actor (
  shop_id INTEGER NOT NULL,
  actor_id INTEGER NOT NULL,
  name TEXT NOT NULL,
  top_up_limit INTEGER,
  PRIMARY KEY (actor_id, shop_id)
);

ALTER TABLE tb_shop ADD COLUMN close_time DATETIME;
