package access

import "github.com/voucherd/voucherd/model"

// The rights that go beyond a cashier's undo.
var (
	UndoLate      = Right{model.RoleOwner, model.ErrForbidden}
	UndoAndRefund = Right{model.RoleOwner,
		model.Refuse(model.CodeForbidden, "只有店主可以撤销核销并退款", "Only an owner may undo a redemption and refund the order")}
)
