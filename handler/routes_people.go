package handler

// PeopleServices is what these routes call.
type PeopleServices struct{}

func (h *Handler) peopleRoutes() {}
