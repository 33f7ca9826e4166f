package sqldb

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyServersWithJSONTableAreAccepted(t *testing.T) {
	for version, accepted := range map[string]bool{
		"5.6.51": false, "5.7.44-log": false, "8.0.11": true, "8.4.2": true, "9.6.0": true, "unknown": false,
		"5.5.68-MariaDB": false, "10.3.39-MariaDB-0+deb10u1": false, "10.5.29-MariaDB-log": false, "5.5.5-10.5.29-MariaDB": false,
		"10.6.0-MariaDB": true, "5.5.5-10.11.6-MariaDB": true, "11.0.2-MariaDB": true, "5.7.9-Vitess": true,
	} {
		if err := serverOf(version).checkVersion(); accepted {
			assert.NoError(t, err, version)
		} else {
			assert.EqualError(t, err, "its version is "+version+", and voucherd needs MySQL 8.0 or MariaDB 10.6, or later")
		}
	}
}
