package sqldb

import "strconv"

// IDList spells IDs as "(1,2,3)", to follow IN. For a batch that is far cheaper than a bound value for each.
// An empty list matches no row.
func IDList[ID ~int64](ids []ID) string {
	if len(ids) == 0 {
		return "(NULL)"
	}
	list := make([]byte, 0, 20*len(ids))
	for _, id := range ids {
		list = strconv.AppendInt(append(list, ','), int64(id), 10)
	}
	list[0] = '('
	return string(append(list, ')'))
}
