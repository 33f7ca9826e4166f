-- A sale's line: its waiting list or its draw. All are a shop's rows, and change under the stock row's lock.

-- +goose NO TRANSACTION
-- +goose Up
-- A buyer who is in a line, or has had their turn. Only a draw has tickets, and it stores a place only for a winner.
CREATE TABLE IF NOT EXISTS tb_line_entry (
  voucher_id BIGINT NOT NULL,
  user_id BIGINT NOT NULL,
  shop_id BIGINT NOT NULL,
  ticket VARCHAR(16) NOT NULL,
  place BIGINT NOT NULL,
  order_id BIGINT NOT NULL,
  create_time DATETIME(3) NOT NULL,
  PRIMARY KEY (voucher_id, user_id),
  KEY ix_line_entry_user (user_id, create_time)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- 500 places of a line, in order. gone has a 1 for each that was left, and ends at the last of those. buyers is a JSON array.
-- A draw's page also has its first ticket's lot, and its tickets, each on a line.
CREATE TABLE IF NOT EXISTS tb_line_page (
  voucher_id BIGINT NOT NULL,
  page INT NOT NULL,
  shop_id BIGINT NOT NULL,
  first_lot VARCHAR(64) NOT NULL,
  gone VARCHAR(500) NOT NULL,
  buyers TEXT NOT NULL,
  tickets TEXT NOT NULL,
  PRIMARY KEY (voucher_id, page)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- The seed is a secret until draw_time is set. Until busy_until an instance is working out the lot.
CREATE TABLE IF NOT EXISTS tb_draw (
  voucher_id BIGINT NOT NULL,
  shop_id BIGINT NOT NULL,
  seed VARCHAR(64) NOT NULL,
  digest VARCHAR(64) NOT NULL,
  busy_until DATETIME(3),
  draw_time DATETIME(3),
  PRIMARY KEY (voucher_id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- draw_step is 0 for a race. Places count from 0, and front is the first that has not had its turn. A purchase touches neither key.
ALTER TABLE tb_seckill_voucher
  ADD COLUMN waitlist TINYINT NOT NULL DEFAULT 0,
  ADD COLUMN max_cancels INT,
  ADD COLUMN draw_step TINYINT NOT NULL DEFAULT 0,
  ADD COLUMN waiting BIGINT NOT NULL DEFAULT 0,
  ADD COLUMN places BIGINT NOT NULL DEFAULT 0,
  ADD COLUMN front BIGINT NOT NULL DEFAULT 0,
  ADD KEY ix_sale_waiting (waiting),
  ADD KEY ix_sale_draw (draw_step, end_time);
