package handler

func (h *Handler) getUser(r *request) (any, error) {
	id := r.pathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Profiles.User(r.ctx, id)
}

func (h *Handler) profile(r *request) (any, error) {
	id := r.pathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Profiles.Get(r.ctx, id)
}

func (h *Handler) checkIn(r *request) (any, error) { return nil, h.Profiles.CheckIn(r.ctx, r.userID) }

func (h *Handler) streak(r *request) (any, error) { return h.Profiles.Streak(r.ctx, r.userID) }
