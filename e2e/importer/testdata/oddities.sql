-- Times are China's. The defaults are 2024-05-01 12:00:00.
INSERT INTO tb_user (id, phone, password, nick_name, icon) VALUES
  (1, '13800000001', '', '小鱼🐟', '/imgs/icons/fish.png'),
  (2, '13800000002', NULL, NULL, NULL),
  (3, '+86 138-0000-0004', '', 'loses to 4', ''),
  (4, '13800000004', 'k3x9@5f4dcc3b5aa765d61d8327deb882cf99', 'salted MD5', ''),
  (5, '138 0000 0005', '', REPEAT('长', 40), ''),
  (6, '+8613800000005', '', 'loses to 5', ''),
  (7, 'admin', 'hunter2', 'no phone', ''),
  (8, '10000000001', '', 'a demo number', '');
INSERT INTO tb_user_info (user_id, city, fans, gender, birthday, credits, level) VALUES
  (1, '杭州', 12, 1, '1990-02-03', 50, 2), (2, NULL, NULL, NULL, '0000-00-00', NULL, NULL);
INSERT INTO tb_sign (id, user_id, year, month, date, is_backup) VALUES
  (1, 1, 2024, 5, '2024-05-01', NULL), (2, 1, 2024, 5, '2024-05-02', 1), (3, 1, 2024, 5, '2024-05-01', 0), (4, 2, 0, 0, '0000-00-00', 0);
INSERT INTO tb_follow (id, user_id, follow_user_id) VALUES (1, 1, 2), (2, 2, 1), (3, 1, 2), (4, 1, 1), (5, 1, 91);

INSERT INTO tb_shop_type (id, name, icon, sort) VALUES (1, '面馆', '/types/noodles.png', 2), (40, NULL, NULL, NULL);
INSERT INTO tb_shop (id, name, type_id, images, area, address, x, y, avg_price, sold, comments, score, open_hours, create_time, update_time) VALUES
  (1, '河边面馆', 1, '/imgs/a.jpg,/imgs/b.jpg', '河东', '一号路 1 号', 120.149192, 30.316078, 35, 89, 10, 47, '10:00-22:00', '2023-01-02 03:04:05', '2023-02-03 04:05:06'),
  (2, 'Bare', 77, '', NULL, 'Nowhere', 120, 300, NULL, 0, 0, 99, NULL, NULL, '0000-00-00 00:00:00');

INSERT INTO tb_blog (id, shop_id, user_id, title, images, content, liked, comments) VALUES
  (1, 1, 1, '好吃<img src=x onerror=alert(1)>', '/imgs/blogs/1.jpg', 'one<br/>two<script>alert(1)</script>', 19, NULL),
  (2, 0, 92, 'No shop, no author', '', 'plain', NULL, 0),
  (3, 61, 1, 'Its shop is gone', '', 'plain', 0, 0);
INSERT INTO tb_blog_comments (id, user_id, blog_id, parent_id, answer_id, content, liked, status) VALUES
  (1, 2, 1, 0, 0, '<b>yes</b>', 3, 0), (2, 2, 50, 1, 1, 'on a lost blog', NULL, NULL);

INSERT INTO tb_voucher (id, shop_id, title, sub_title, rules, pay_value, actual_value, type, status) VALUES
  (1, 1, 'Ordinary', 'Weekdays', 'Dine in', 4750, 5000, 0, 1),
  (2, 1, 'Running sale', NULL, NULL, 8000, 10000, 1, 1),
  (3, 1, 'Oversold', '', '', 100, 200, 1, 1),
  (4, NULL, 'No shop', '', '', 100, 200, 0, 1),
  (5, 60, 'Its shop is gone', '', '', 100, 200, 0, 1),
  (6, 2, 'A sale with no stock row', '', '', 100, 200, 1, 1),
  (7, 2, 'A sale of type 0, with zero dates', '', '', 100, -5, 0, 1),
  (8, 2, 'Expired', '', '', 100, 200, 0, 3);
INSERT INTO tb_seckill_voucher (voucher_id, stock, begin_time, end_time) VALUES
  (2, 50, '2024-05-01 10:00:00', '2037-01-01 00:00:00'), (3, -2, '2024-05-01 10:00:00', '2037-01-01 00:00:00'),
  (7, 5, 0, 0), (71, 9, '2024-05-01 10:00:00', '2037-01-01 00:00:00');

INSERT INTO tb_voucher_order (id, user_id, voucher_id, pay_type, status, pay_time, use_time, refund_time) VALUES
  (101, 1, 2, 1, 1, NULL, NULL, NULL), -- three live orders of one sale
  (102, 1, 2, 1, 1, NULL, NULL, NULL),
  (103, 1, 2, 1, 2, '2024-05-01 12:01:00', NULL, NULL),
  (104, 1, 2, 1, 4, NULL, NULL, NULL),
  (105, 1, 1, 2, 2, '2024-05-01 12:01:00', NULL, NULL),
  (106, 1, 1, 3, 3, '2024-05-01 12:01:00', '2024-05-02 18:00:00', NULL),
  (107, 1, 1, 1, 6, '2024-05-01 12:01:00', NULL, '2024-05-03 09:00:00'),
  (108, 2, 1, 1, 5, '2024-05-01 12:01:00', NULL, NULL), -- the one refund that a balance is owed
  (109, 2, 1, 2, 5, '2024-05-01 12:01:00', NULL, NULL),
  (110, 2, 1, 3, 6, '2024-05-01 12:01:00', NULL, '2024-05-03 09:00:00'),
  (111, 2, 3, 0, 3, 0, NULL, NULL), -- redeemed, with no pay type and no times
  (112, 4, 3, 1, 9, NULL, NULL, NULL),
  (113, 4, 1, 1, 1, '2024-05-01 12:01:00', NULL, NULL),
  (114, 4, 70, 1, 2, '2024-05-01 12:01:00', NULL, NULL), -- its voucher is gone
  (115, 4, 71, 1, 1, NULL, NULL, NULL), -- only its stock row is left
  (116, 90, 4, 1, 1, NULL, NULL, NULL), -- its buyer is gone
  (117, 0, 0, 1, 1, NULL, NULL, NULL);
UPDATE tb_voucher_order SET create_time = 0, update_time = 0 WHERE id = 102;

ALTER TABLE tb_user ADD COLUMN vip INT;
CREATE TABLE tb_coupon (id INT PRIMARY KEY);
