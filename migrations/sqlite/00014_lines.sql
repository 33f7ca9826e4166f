-- The SQLite form of ../mysql/00014_lines.sql, which has the comments.

-- +goose Up
CREATE TABLE tb_line_entry (
  voucher_id INTEGER NOT NULL,
  user_id INTEGER NOT NULL,
  shop_id INTEGER NOT NULL,
  ticket TEXT NOT NULL,
  place INTEGER NOT NULL,
  order_id INTEGER NOT NULL,
  create_time DATETIME NOT NULL,
  PRIMARY KEY (voucher_id, user_id)
) WITHOUT ROWID;
CREATE INDEX ix_line_entry_user ON tb_line_entry (user_id, create_time);

CREATE TABLE tb_line_page (
  voucher_id INTEGER NOT NULL,
  page INTEGER NOT NULL,
  shop_id INTEGER NOT NULL,
  first_lot TEXT NOT NULL,
  gone TEXT NOT NULL,
  buyers TEXT NOT NULL,
  tickets TEXT NOT NULL,
  PRIMARY KEY (voucher_id, page)
);

CREATE TABLE tb_draw (
  voucher_id INTEGER NOT NULL,
  shop_id INTEGER NOT NULL,
  seed TEXT NOT NULL,
  digest TEXT NOT NULL,
  busy_until DATETIME,
  draw_time DATETIME,
  PRIMARY KEY (voucher_id)
);

ALTER TABLE tb_seckill_voucher ADD COLUMN waitlist INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tb_seckill_voucher ADD COLUMN max_cancels INTEGER;
ALTER TABLE tb_seckill_voucher ADD COLUMN draw_step INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tb_seckill_voucher ADD COLUMN waiting INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tb_seckill_voucher ADD COLUMN places INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tb_seckill_voucher ADD COLUMN front INTEGER NOT NULL DEFAULT 0;
CREATE INDEX ix_sale_waiting ON tb_seckill_voucher (waiting);
CREATE INDEX ix_sale_draw ON tb_seckill_voucher (draw_step, end_time);
