package sharding_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/app"
	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
	"github.com/voucherd/voucherd/repository"
)

func TestWritesHoldWhateverTheDSNGivesTheSession(t *testing.T) {
	s := startSharded(t, func(cfg *config.Config) {
		cfg.Database.DSN += "?autocommit=0&sql_select_limit=1&sql_safe_updates=1&sql_mode=%27%27&time_zone=%27-07:00%27" +
			"&transaction_isolation=%27SERIALIZABLE%27&workload=%27olap%27"
	})
	shop, buyer := s.NewShop(), s.User()
	for range 2 {
		shop.TopUp(buyer, Price)
		sale := shop.Sale(1, M{"title": `茶's \ "🍵"`})
		buyer.Post(nil, "/voucher-order/%s/pay", buyer.Buy(sale).OK().Data).OK()
	}
	assert.EqualValues(t, 2, s.Int(t, "SELECT COUNT(*) FROM tb_voucher_order WHERE title = ? AND status = 2", `茶's \ "🍵"`))
	assert.Equal(t, 10, buyer.Get("/shop-type/list").OK().Len(""))
}

func TestMissingTabletIsAnOutageAndAWrongStatementIsNot(t *testing.T) {
	s := startSharded(t)
	cfg := s.Config
	cfg.Database.DSN += "main@replica" // the stack has no such tablet
	_, err := OpenSQL(t, cfg).Exec("SELECT id FROM tb_user")
	require.ErrorContains(t, err, "Error 1105")
	assert.True(t, repository.Unavailable(err), "%v", err)

	_, err = s.SQL.Exec("SELECT 1 FROM tb_missing")
	require.ErrorContains(t, err, "Error 1105")
	assert.False(t, repository.Unavailable(err), "%v", err)
}

func TestStartWaitsUntilVtgateKnowsANewColumn(t *testing.T) {
	s := startSharded(t)
	s.Exec(t, "ALTER TABLE tb_balance ADD COLUMN later INT")
	defer func() {
		s.Exec(t, "ALTER TABLE tb_balance DROP COLUMN later")
		assert.Eventually(t, func() bool {
			_, err := s.SQL.Exec("SELECT * FROM tb_balance")
			return err == nil
		}, 30*time.Second, 50*time.Millisecond)
	}()

	_, err := app.Migrate(t.Context(), s.Config)

	require.NoError(t, err)
	s.Exec(t, "SELECT b.later FROM tb_balance b JOIN tb_voucher v ON v.shop_id = b.shop_id")
}
