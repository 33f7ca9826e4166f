-- What instances share while Redis is down.

-- +goose NO TRANSACTION
-- +goose Up
-- The numbers of fallback order IDs, in a row for each day with an outage; and the last notice's number.
CREATE TABLE IF NOT EXISTS tb_sequence (
  name VARCHAR(160) NOT NULL,
  value BIGINT NOT NULL,
  PRIMARY KEY (name)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- What Redis may not know. A subject is the hash of a token that has just ended, or the word outage.
CREATE TABLE IF NOT EXISTS tb_notice (
  subject VARCHAR(64) NOT NULL,
  number BIGINT NOT NULL,
  create_time DATETIME(3) NOT NULL,
  PRIMARY KEY (subject),
  KEY ix_notice_number (number)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
