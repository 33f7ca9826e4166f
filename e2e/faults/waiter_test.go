//go:build linux

package faults_test

import (
	"context"
	"fmt"
	"net/http"

	"github.com/voucherd/voucherd/e2e/faults/history"
	"github.com/voucherd/voucherd/e2e/harness"
)

// waiter is a visit to a sale with a line. They stop looking at their place when patience ends.
type waiter struct {
	visit
	patience context.Context
}

// listPlans are what a buyer may do at a waiting list. None uses a unit up for good.
var listPlans = []func(waiter){
	func(w waiter) { w.with(w.buyOrWait(), w.cancel) },
	func(w waiter) { w.with(w.buyOrWait(), w.cancel); w.with(w.buyOrWait(), w.cancel) },
	func(w waiter) { w.with(w.buyOrWait(), w.notify, w.refund) },
	func(w waiter) { w.buyOrWait() },
	func(w waiter) { w.joinOnTwoDevices(); w.with(w.awaitTurn(), w.cancel) },
	func(w waiter) { w.join(); w.see(); w.with(w.leave(), w.cancel) },
	func(w waiter) { w.join(); w.with(w.leave(), w.cancel); w.with(w.buyOrWait(), w.cancel) },
	func(w waiter) { w.with(w.buy(), w.cancel) },
}

// drawPlans are for a draw. The close may come at any point of them.
var drawPlans = []func(waiter){
	func(w waiter) { w.join(); w.with(w.awaitTurn(), w.cancel); w.join() },
	func(w waiter) { w.joinOnTwoDevices(); w.with(w.awaitTurn(), w.cancel) },
	func(w waiter) { w.buy(); w.join(); w.awaitTurn() },
	func(w waiter) { w.join(); w.leave(); w.see() },
	func(w waiter) { w.join(); w.leave(); w.join(); w.with(w.awaitTurn(), w.cancel) },
	func(w waiter) { w.join(); w.lookWhile(history.Drawing); w.with(w.leave(), w.cancel) },
}

func (w waiter) lineRequest(action history.Action, method string) request {
	return request{action: action, method: method, path: fmt.Sprintf("/voucher/%d/line", w.sale.voucher)}
}

func (w waiter) join() answer { return w.ask(w.lineRequest(history.Join, http.MethodPut)) }
func (w waiter) see() answer  { return w.ask(w.lineRequest(history.SeePlace, http.MethodGet)) }

// leave returns the order if the buyer had won already.
func (w waiter) leave() int64 { return w.ask(w.lineRequest(history.Leave, http.MethodDelete)).Order }

func (w waiter) joinOnTwoDevices() {
	inParallel([]waiter{w, {w.elsewhere(), w.patience}}, waiter.join)
}

// lookWhile asks the instances in turn, for as long as the place is in that state.
func (w waiter) lookWhile(state string) answer {
	for ; ; w.visit = w.elsewhere() {
		if a := w.see(); a.Place.State != state || !pause(w.patience, 2*retryPause) {
			return a
		}
	}
}

// awaitTurn returns the order that the line gives, or 0.
func (w waiter) awaitTurn() int64 {
	w.lookWhile(history.Drawing)
	return w.lookWhile(history.Waiting).Order
}

// buyOrWait does as the sale's page does.
func (w waiter) buyOrWait() int64 {
	for {
		if order := w.buy(); order != 0 {
			return order
		}
		if w.join().Code == history.OK {
			return w.lookWhile(history.Waiting).Order
		}
		if !pause(w.patience, retryPause) {
			return 0
		}
	}
}

func placeOf(shown harness.M) history.Place {
	position, _ := shown["position"].(float64)
	return history.Place{State: text(shown["state"]), Position: int(position), Ticket: text(shown["ticket"])}
}

func text(value any) string {
	s, _ := value.(string)
	return s
}
