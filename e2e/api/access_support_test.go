package api_test

// supportRows are the routes of the search, the statement of all shops and the balances held.
func supportRows(l *life) []accessRow {
	return []accessRow{
		{"GET /shop/:id/balances", forOwners.andKeys("read"), on(l.shop.ID)},
		{"GET /site/search", forAdmins, on("?q=", l.buyer.Phone)},
		{"GET /site/statement", forAdmins, on()},
	}
}
