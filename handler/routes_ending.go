package handler

// EndingServices is what these routes call.
type EndingServices struct{}

func (h *Handler) endingRoutes() {}
