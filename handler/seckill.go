package handler

func (h *Handler) buySeckill(r *request) (any, error) {
	voucherID := r.pathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Seckill.Buy(r.ctx, r.userID, voucherID)
}
