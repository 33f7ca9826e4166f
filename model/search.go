package model

// Found is what the admin's search leads to: some people, and what they have at all shops.
type Found struct {
	Users      []Account     `json:"users"`
	Orders     []OrderView   `json:"orders"` // one page, which the matched ones lead
	OrderTotal int64         `json:"orderTotal"`
	Matched    []OrderID     `json:"matched"`  // the orders that the text itself names
	Payments   []PaymentView `json:"payments"` // of the page's orders
	Balances   []ShopBalance `json:"balances"`
}

// ShopBalance is a user's prepaid money at one shop.
type ShopBalance struct {
	ShopID   int64  `json:"shopId"`
	ShopName string `json:"shopName"`
	UserID   int64  `json:"userId"`
	Amount   int64  `json:"amount"`
}
