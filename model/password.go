package model

import "regexp"

var usableHash = regexp.MustCompile(`^\$2[aby]\$(0[4-9]|1[0-4])\$[./A-Za-z0-9]{53}$`)

// UsableHash reports whether hash is bcrypt of cost 14 or less. A higher one would hold a core for seconds.
func UsableHash(hash string) bool { return usableHash.MatchString(hash) }
