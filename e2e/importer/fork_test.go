package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/app"
	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
)

// imported returns all that an import of the source writes, and its report.
func imported(t *testing.T, from *source) (map[string][]string, string) {
	cfg := unusedFolder(t)
	report := mustImport(t, cfg, from).Stdout
	return dump(t, OpenSQL(t, cfg)), report
}

func TestSameDataInOtherTypesAndSessionsIsImportedAlike(t *testing.T) {
	from := newSource(t).load("oddities.sql")
	from.exec("UPDATE tb_shop SET score = 50 WHERE id = 2")
	want, _ := imported(t, from)
	from.exec(`
		ALTER TABLE tb_voucher MODIFY pay_value DECIMAL(10,2), MODIFY actual_value DECIMAL(10,2), MODIFY type BIT(1),
			MODIFY status VARCHAR(4), MODIFY create_time DATETIME(3), MODIFY title CHAR(100);
		UPDATE tb_voucher SET pay_value = pay_value / 100, actual_value = actual_value / 100;
		ALTER TABLE tb_seckill_voucher MODIFY stock DECIMAL(8,2), MODIFY begin_time DATETIME, MODIFY end_time VARCHAR(32);
		ALTER TABLE tb_shop MODIFY score DECIMAL(3,1), MODIFY avg_price VARCHAR(8);
		UPDATE tb_shop SET score = score / 10;
		ALTER TABLE tb_user_info MODIFY birthday VARCHAR(12);
		UPDATE tb_user_info SET birthday = '1990/2/3' WHERE user_id = 1;
		ALTER TABLE tb_sign MODIFY date TIMESTAMP NULL;
		ALTER TABLE tb_voucher_order MODIFY id VARCHAR(20), MODIFY status CHAR(1), ADD paid BIGINT, ADD used INT;
		UPDATE tb_voucher_order SET paid = UNIX_TIMESTAMP(pay_time) * 1000, used = UNIX_TIMESTAMP(use_time);
		ALTER TABLE tb_voucher_order DROP pay_time, DROP use_time, CHANGE paid pay_time BIGINT, CHANGE used use_time INT,
			MODIFY status ENUM('9', '6', '5', '4', '3', '2', '1')`)
	// A session starts with these as it would with the server's defaults.
	from.dsn += "&sql_select_limit=2&max_join_size=1&autocommit=0&sql_auto_is_null=1" +
		"&sql_mode=%27ANSI,TRADITIONAL,ONLY_FULL_GROUP_BY,PAD_CHAR_TO_FULL_LENGTH%27"

	got, report := imported(t, from)

	for table := range want {
		assert.Equal(t, want[table], got[table], table)
	}
	for _, line := range []string{
		"tb_voucher.pay_value is decimal(10,2): read as yuan.", "tb_voucher.type is bit(1): read as whole numbers.",
		"tb_seckill_voucher.begin_time is datetime: read as times in Asia/Shanghai.", "tb_shop.score is decimal(3,1): read as stars out of 5.",
		": read as Unix seconds or milliseconds.",
	} {
		assert.Contains(t, report, line)
	}
	assert.NotContains(t, report, "--wall-clock", "it changes only TIMESTAMPs")
}

func TestColumnsOfUncertainMeaningAreRefusedByName(t *testing.T) {
	from, cfg := newSource(t).load("oddities.sql"), unusedFolder(t)
	from.exec(`
		ALTER TABLE tb_voucher MODIFY pay_value DECIMAL(10,2), MODIFY actual_value BIGINT COMMENT '面值（元）', MODIFY status VARCHAR(8);
		UPDATE tb_voucher SET status = 'listed' WHERE id = 8;
		ALTER TABLE tb_seckill_voucher MODIFY end_time BIGINT, MODIFY begin_time VARCHAR(20), MODIFY stock FLOAT;
		UPDATE tb_seckill_voucher SET begin_time = '01/05/2024';
		ALTER TABLE tb_shop MODIFY x BIGINT, MODIFY score DOUBLE;
		UPDATE tb_shop SET x = 120149192, score = 9.5;
		ALTER TABLE tb_voucher_order MODIFY status TINYINT DEFAULT 0, MODIFY user_id DECIMAL(20), MODIFY pay_type ENUM('cash', 'card');
		UPDATE tb_voucher_order SET status = status - 1, user_id = 18446744073709551615`)

	requireRefusal(t, runImport(t, cfg, from),
		"tb_voucher.pay_value is decimal(10,2)", "tb_voucher.actual_value has a comment that says yuan", `tb_voucher.status is varchar(8) and holds "listed"`,
		"tb_seckill_voucher.end_time is bigint", `tb_seckill_voucher.begin_time is varchar(20) and holds "01/05/2024"`, "tb_seckill_voucher.stock is float",
		"tb_shop.x is bigint", "tb_shop.score is double",
		"tb_voucher_order.status starts at 0", "tb_voucher_order.user_id is decimal", "tb_voucher_order.pay_type is enum")

	assert.NoDirExists(t, cfg.DataDir)
}

func TestSourceThatContradictsItselfIsRefused(t *testing.T) {
	const voucher = "ALTER TABLE tb_voucher MODIFY pay_value %s, MODIFY actual_value %s; UPDATE tb_voucher SET pay_value = %s, actual_value = %s"
	from := newSource(t).load("oddities.sql")
	for _, c := range []struct{ change, refusal string }{
		{fmt.Sprintf(voucher, "VARCHAR(10)", "VARCHAR(10)", "'80'", "'59.9'"), "tb_voucher.pay_value holds whole numbers while tb_voucher.actual_value holds yuan"},
		{fmt.Sprintf(voucher, "DECIMAL(10,2)", "INT", "47.50", "50"), "tb_voucher.actual_value holds whole numbers while"},
		{fmt.Sprintf(voucher, "DECIMAL(10,2) COMMENT '单位是分'", "INT", "849.15", "0"), "tb_voucher.pay_value has fractions, but a comment that says fen"},
		{"ALTER TABLE tb_voucher_order MODIFY status TINYINT DEFAULT 0; UPDATE tb_voucher_order SET status = 1", "tb_voucher_order.status starts at 0"},
	} {
		from.exec("%s", c.change)
		requireRefusal(t, runImport(t, unusedFolder(t), from), c.refusal)
	}
}

func TestRepeatedIDIsRefused(t *testing.T) {
	from := newSource(t).load("oddities.sql")
	from.exec("ALTER TABLE tb_seckill_voucher DROP PRIMARY KEY; INSERT INTO tb_seckill_voucher (voucher_id, stock) VALUES (2, 1)")

	requireRefusal(t, runImport(t, unusedFolder(t), from), "tb_seckill_voucher has 1 rows whose voucher_id is another row's too")
}

func TestSaleFromAlwaysToNeverIsRunningInAnyZone(t *testing.T) {
	from := newSource(t).load("oddities.sql")
	from.exec(`ALTER TABLE tb_seckill_voucher MODIFY begin_time DATETIME, MODIFY end_time DATETIME;
		UPDATE tb_seckill_voucher SET begin_time = '1000-01-01', end_time = '9999-12-31 23:59:59' WHERE voucher_id = 2;
		UPDATE tb_seckill_voucher SET begin_time = '1970-01-01', end_time = '2040-01-01' WHERE voucher_id = 3;
		UPDATE tb_seckill_voucher SET end_time = '1969-01-01' WHERE voucher_id = 71`)
	const ends = "SELECT begin_time, end_time FROM tb_seckill_voucher WHERE voucher_id IN (2, 3) ORDER BY voucher_id"

	eachTarget(t, func(t *testing.T, target func(*config.Config)) {
		s, report := serveImport(t, from, target)

		assert.Equal(t, []string{noon + "|9999-12-31T15:59:59Z", "1969-12-31T16:00:00Z|2039-12-31T16:00:00Z"}, rows(t, s.SQL, ends))
		assert.Equal(t, "9999-12-31T23:59:59+08:00", s.Anonymous().Get("/voucher/2").OK().Text("endTime"))
		s.User().Buy(2).OK()
		assert.Contains(t, report, "end_time is NULL or a zero date: the sale has ended [7]\n")
		assert.Contains(t, report, "end_time is before 1970 or no real date: the sale has ended [71]\n")
		assert.Contains(t, report, "begin_time is before 1970 or no real date: now when the voucher was made [2]\n")
	})

	west := unusedFolder(t)
	require.Zero(t, Run(t, append(settings(west), "VOUCHERD_TIMEZONE=America/Los_Angeles"), "import", from.dsn, "--wall-clock").Exit)
	assert.Equal(t, []string{noon + "|9999-12-31T23:59:59.999Z", "1970-01-01T08:00:00Z|2040-01-01T08:00:00Z"}, rows(t, OpenSQL(t, west), ends))
}

func TestMoneyInDoubtIsNeitherMadeNorForgotten(t *testing.T) {
	from := newSource(t).crowd(0)
	from.exec(`ALTER TABLE tb_voucher MODIFY pay_value BIGINT UNSIGNED NULL;
		UPDATE tb_voucher SET pay_value = 8000 WHERE id = 1000;
		UPDATE tb_voucher SET pay_value = 18446744073709551615 WHERE id = 1001;
		UPDATE tb_voucher SET pay_value = NULL WHERE id = 1002;
		UPDATE tb_voucher SET shop_id = NULL WHERE id = 1003;
		UPDATE tb_shop SET type_id = 18446744073709551615 WHERE id = 1000;
		INSERT INTO tb_voucher_order (id, user_id, voucher_id, pay_type, status, pay_time) VALUES
			(1, 1000, 1000, 4, 2, NOW()), (2, 1000, 1000, 9, 5, NOW()), (3, 1000, 1000, 0, 6, NOW()), (4, 1000, 1000, 1, 7, NOW()),
			(5, 1000, 1001, 1, 5, NOW()), (6, 1000, 1002, 1, 1, NULL), (7, 1000, 1003, 1, 2, NOW())`)

	eachTarget(t, func(t *testing.T, target func(*config.Config)) {
		s, report := serveImport(t, from, target)
		buyer := login(t, s, "13700000000")

		refunded := buyer.Post(nil, "/voucher-order/1/refund").OK()

		assert.Equal(t, []int64{5, 6}, []int64{refunded.Int("status"), refunded.Int("payType")})
		owed := s.Admin().Get("/shop/1000/refunds-owed").OK()
		assert.Equal(t, []any{[]any{"1", "2", "4"}, []any{8000.0, 8000.0, 8000.0}}, []any{owed.Each("", "orderId"), owed.Each("", "amount")})
		s.Admin().Post(nil, "/shop/1000/refunds-owed/%d/sent", owed.Int("0.id")).OK()
		assert.Equal(t, []string{"1|6|8000", "2|5|8000", "3|6|8000", "4|5|8000", "5|6|0", "6|4|0", "7|2|1003"},
			rows(t, s.SQL, "SELECT id, status, pay_value FROM tb_voucher_order ORDER BY id"))
		assert.Empty(t, rows(t, s.SQL, "SELECT amount FROM tb_balance WHERE amount <> 0"))
		assert.Equal(t, []string{"2|0", "2|0"}, rows(t, s.SQL, "SELECT status, pay_value FROM tb_voucher WHERE id IN (1001, 1002)"))

		const day = "/shop/1000/statement?from=2024-05-01&to=2024-05-01"
		assert.Equal(t, M{"count": 4.0, "amount": 32000.0}, s.Admin().Get(day).OK().At("0.paidBy.other"))
		assert.True(t, strings.HasSuffix(string(s.Admin().Get(day+"&format=csv").Body), ",4,320.00,0,0.00\r\n"))
		for _, line := range []string{"in a stand-in shop, where alone it can be redeemed [7]", "1 paid and unused orders, of ¥10.03 in all",
			"paused, with the price 0 [1001, 1002]", "type_id is no ID: the row is kept, with 0 there [1000]"} {
			assert.Contains(t, report, line)
		}
		found, err := app.Audit(t.Context(), s.Config)
		require.NoError(t, err)
		assert.Empty(t, found)
	})
}
