package cache

import (
	"context"
	"fmt"
	"regexp"
)

// oldVersion matches a Redis whose scripts may not write once they have read the clock, as the ID counter's does.
var oldVersion = regexp.MustCompile(`(?m)^redis_version:([0-4]\.[\d.]+)`)

// checkVersion lets a server pass that does not say, since an ACL or a proxy may refuse INFO.
func (r *Redis) checkVersion(ctx context.Context) error {
	if old := oldVersion.FindStringSubmatch(r.client.Info(ctx, "server").Val()); old != nil {
		return fmt.Errorf("its version is %s, and voucherd needs Redis 5 or later", old[1])
	}
	return nil
}
