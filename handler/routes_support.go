package handler

// SupportServices is what these routes call.
type SupportServices struct{}

func (h *Handler) supportRoutes() {}
