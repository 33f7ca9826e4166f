package httpx

// QueryActorID reads a user's ID, or an API key's with a minus sign; a missing one is 0.
func (r *Request) QueryActorID(name string) int64 {
	text := r.Query(name)
	id, ok := parseInt(text)
	r.Check(ok || text == "", name, "%s", "%s", wholeNumber)
	return id
}
