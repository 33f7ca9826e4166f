CREATE TABLE IF NOT EXISTS order_event_seq (id INT NOT NULL PRIMARY KEY, next_id BIGINT NOT NULL, cache BIGINT NOT NULL) COMMENT 'vitess_sequence';
INSERT IGNORE INTO order_event_seq (id, next_id, cache) VALUES (0, 1, 1000);

CREATE TABLE IF NOT EXISTS balance_entry_seq (id INT NOT NULL PRIMARY KEY, next_id BIGINT NOT NULL, cache BIGINT NOT NULL) COMMENT 'vitess_sequence';
INSERT IGNORE INTO balance_entry_seq (id, next_id, cache) VALUES (0, 1, 1000);

CREATE TABLE IF NOT EXISTS payment_seq (id INT NOT NULL PRIMARY KEY, next_id BIGINT NOT NULL, cache BIGINT NOT NULL) COMMENT 'vitess_sequence';
INSERT IGNORE INTO payment_seq (id, next_id, cache) VALUES (0, 1, 1000);

CREATE TABLE IF NOT EXISTS voucher_change_seq (id INT NOT NULL PRIMARY KEY, next_id BIGINT NOT NULL, cache BIGINT NOT NULL) COMMENT 'vitess_sequence';
INSERT IGNORE INTO voucher_change_seq (id, next_id, cache) VALUES (0, 1, 1000);
