package api_test

// commonOutcomes are what the default run must come to on any store: an operation with its refusal, or a case that is worth a name.
var commonOutcomes = []string{
	"publish", "publish invalid", "edit", "limit raised", "limit lowered",
	"buy", "buy sold_out", "buy already_ordered", "buy ended", "buy limit_reached", "a further unit",
	"pay", "pay insufficient_balance", "cancel", "refund", "settle", "free pay", "free cancel", "free refund",
	"redeem", "redeem not_found", "redeem wrong_state", "redeem not_usable_now", "override", "redeemed at Branch 1", "redeemed at Branch 2",
	"undo", "undo wrong_state", "undone at a branch",
}

// rareOutcomes may need both seasons.
var rareOutcomes = []string{
	"a unit held above the limit", "full under a lowered limit", "full under a limit lowered to 1",
	"free pay wrong_state", "free order expired", "free order redeemed by ID", "free order undone",
	"valid days ran out", "useBy came before the valid days' end",
	"not_yet", "closed_date", "outside_hours", "never usable again", "unpaid and not usable",
	"hours began just now", "hours ended just now", "hours begin as the clocks change", "hours begin after the clocks change",
	"redeemed after midnight in yesterday's hours", "redeemed under terms since edited", "refused under terms since edited",
	"redeem forbidden", "late override wrong_state", "undone by the head's owner", "not undone at another counter",
}

// playOpening goes through cases that chance seldom comes to. It starts on a Friday at 23:40.
func (r *randomLife) playOpening() {
	const friday, sunday = 5, 7
	hours := []paperHours{{[]int{friday}, "23:45", "23:50"}, {[]int{sunday}, "02:30", "04:00"}} // the clocks skip or repeat 02:30
	v, buyer := &paperVoucher{paperTerms: paperTerms{limit: 3, hours: hours, allBranches: true}, stock: 4, flash: true}, r.buyers[0]
	r.publish(v, "")
	r.buyUnit(buyer, v, 2)
	r.buyUnit(buyer, v, 3)
	terms := v.paperTerms
	terms.closedDates = []string{r.today()}
	for _, terms.limit = range []int{2, 1} {
		r.change(v, terms)
		r.buyUnit(buyer, v, 1)
		r.buyUnit(buyer, v, 3)
	}

	r.pass(paperTick)
	o, headCashier, headOwner, branchCashier := r.paper.orders[0], r.clerks[0], r.clerks[1], r.clerks[2]
	r.redeem(o, branchCashier, false, false)
	r.undo(o, headCashier)
	r.undo(o, headOwner)
	r.pass(paperTick)

	r.change(v, paperTerms{limit: 3, hours: []paperHours{{[]int{sunday}, "11:00", "14:00"}}})
	r.buyUnit(buyer, v, 1)
	r.change(v, paperTerms{limit: 3})
	r.redeem(o, headCashier, false, false)
	r.redeem(o, headCashier, false, true)
}
