package main

import (
	"bufio"
	"database/sql"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/go-sql-driver/mysql"
)

// exportOrders runs in a new process, so that the peak memory is its own.
func exportOrders(b *build) {
	s := b.site(siteLarge)
	s.restart()
	// The shop's newer orders are those of the rounds.
	url := fmt.Sprintf("http://%s/shop/%d/orders?format=csv&to=%s", s.addr, s.shopIDs[0], time.Now().Add(-24*time.Hour).Format(time.DateOnly))
	request := must(http.NewRequestWithContext(b.ctx, http.MethodGet, url, nil))
	request.Header.Set("Authorization", s.admin)
	start := time.Now()
	response, err := http.DefaultClient.Do(request)
	check(err)
	defer func() { _ = response.Body.Close() }()
	rows, lines := -1, bufio.NewScanner(response.Body)
	for lines.Scan() {
		rows++
	}
	if want := min(b.history, million); lines.Err() != nil || rows != want {
		check(fmt.Errorf("the export has %d of %d orders: %w", rows, want, lines.Err()))
	}
	b.record("", time.Since(start).Seconds())
	b.record("memory", s.peakMiB())
}

func importOrders(b *build) {
	source := b.hmDianping()
	target, dsn := b.newDatabase(b.prefix + "imported")
	env := []string{"VOUCHERD_DATABASE_DSN=" + dsn}
	cmd := b.command(env, b.program, "import", source)
	cmd.Stderr = nil // its progress
	start := time.Now()
	check(cmd.Start())
	ended, peak := make(chan error), 0.0
	go func() { ended <- cmd.Wait() }()
	for running := true; running; {
		select {
		case err := <-ended:
			check(err)
			running = false
		case <-time.After(50 * time.Millisecond):
			peak = max(peak, peakMiB(cmd.Process.Pid))
		}
	}
	b.record("", time.Since(start).Seconds())
	b.record("memory", peak)
	var rows int
	check(target.QueryRowContext(b.ctx, "SELECT COUNT(*) FROM tb_voucher_order").Scan(&rows))
	if want := min(b.history, million); rows != want {
		check(fmt.Errorf("the import wrote %d of %d orders", rows, want))
	}
	b.output(env, b.program, "audit")
}

// hmDianping turns one shop's past orders into an hm-dianping database, every other one paid, and returns its DSN.
func (b *build) hmDianping() string {
	s := b.site(siteLarge)
	_, dsn := b.newDatabase(b.prefix + "hmdp")
	cfg := must(mysql.ParseDSN(dsn))
	cfg.MultiStatements, cfg.Params = true, map[string]string{"sql_mode": "''"}
	db := must(sql.Open("mysql", cfg.FormatDSN()))
	defer func() { _ = db.Close() }()
	schema := must(os.ReadFile(filepath.Join(projectRoot(), "e2e", "importer", "testdata", "schema.sql")))
	must(db.ExecContext(b.ctx, string(schema)+fmt.Sprintf(`
		INSERT INTO tb_user (id, phone, nick_name) SELECT id, phone, nick_name FROM %[1]s.tb_user;
		INSERT INTO tb_shop (id, name, type_id, address) SELECT id, name, type_id, address FROM %[1]s.tb_shop WHERE id = %[2]d;
		INSERT INTO tb_voucher (id, shop_id, title, pay_value, actual_value, type)
			SELECT id, shop_id, title, pay_value, actual_value, type FROM %[1]s.tb_voucher WHERE shop_id = %[2]d AND status = 2;
		INSERT INTO tb_seckill_voucher (voucher_id, stock, begin_time, end_time) SELECT id, 0, NOW(), NOW() FROM tb_voucher;
		INSERT INTO tb_voucher_order (id, user_id, voucher_id, pay_type, status, create_time)
			SELECT o.id, o.user_id, o.voucher_id, 2, 1 + o.id %% 2, o.create_time
			FROM tb_voucher v JOIN %[1]s.tb_voucher_order o ON o.shop_id = %[2]d AND o.voucher_id = v.id`,
		"`"+databasePrefix+s.name()+"`", s.shopIDs[0])))
	s.awaitFlush()
	return dsn
}
