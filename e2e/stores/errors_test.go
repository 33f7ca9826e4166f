//go:build linux

package stores_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestUserLimitOfMySQLIsBusy(t *testing.T) {
	needMySQL(t)
	var d dba
	s := Start(t, func(cfg *config.Config) {
		d = newDBA(t, cfg.Database.DSN)
		cfg.Database.DSN = d.plainUser(cfg.Database.DSN, "WITH MAX_UPDATES_PER_HOUR 100000")
	})
	admin, user := s.Admin(), parseDSN(t, s.Config.Database.DSN).User

	d.exec("ALTER USER ?@'127.0.0.1' WITH MAX_UPDATES_PER_HOUR 1", user)
	await(t, "the limit", func() bool { return !admin.Post(shopNamed("Shop"), "/shop").Success })
	admin.Post(shopNamed("Shop"), "/shop").Refused("busy")
	assert.Contains(t, s.Log.String(), "Error 1226")

	d.exec("ALTER USER ?@'127.0.0.1' WITH MAX_UPDATES_PER_HOUR 100000", user)
	d.exec("FLUSH USER_RESOURCES")
	await(t, "a write", func() bool { return admin.Post(shopNamed("Shop"), "/shop").Success })
}

// A trigger has the server send each error.
func TestOnlyErrorsThatWillPassAreBusy(t *testing.T) {
	needMySQL(t)
	s := Start(t)
	d, admin := newDBA(t, s.Config.Database.DSN), s.Admin()
	t.Cleanup(func() { d.exec("DROP TRIGGER IF EXISTS refuse") })
	for _, c := range []struct {
		number     int
		text, code string
	}{
		{1021, "Disk full", "busy"},
		{1030, "Got error 28 from storage engine", "busy"},
		{1030, "Got error 194 from storage engine", "internal"},
		{1047, "WSREP has not yet prepared node for application use", "busy"},
		{1792, "Cannot execute statement in a READ ONLY transaction", "busy"},
		{1105, "target: shops.-80.primary: primary is not serving, there may be a reparent operation in progress", "busy"},
		{1105, "vttablet: rpc error: code = FailedPrecondition desc = operation not allowed in state NOT_SERVING", "busy"},
		{1105, "vttablet: rpc error: code = Unavailable desc = connection refused", "busy"},
		{1105, "vttablet: rpc error: code = InvalidArgument desc = missing bind var", "internal"},
		{1054, "Unknown column", "internal"},
		{1142, "INSERT command denied", "internal"},
		{1406, "Data too long", "internal"},
	} {
		d.exec("DROP TRIGGER IF EXISTS refuse")
		d.exec(fmt.Sprintf("CREATE TRIGGER refuse BEFORE INSERT ON tb_shop FOR EACH ROW SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = %d, MESSAGE_TEXT = '%s'", c.number, c.text))
		assert.Equal(t, c.code, admin.Post(shopNamed("Shop"), "/shop").Code, c.text)
	}
}

func TestBrokenUploadFolderIsNotBusy(t *testing.T) {
	s := Start(t)
	require.NoError(t, os.RemoveAll(s.Config.UploadDir))
	require.NoError(t, os.WriteFile(s.Config.UploadDir, nil, 0o600))
	var picture bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 1))))
	s.User().Upload(picture.Bytes()).Refused("internal")
	assert.Contains(t, s.Log.String(), "not a directory")
}
