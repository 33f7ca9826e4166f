package form

// maxReason fits the columns of events and endings.
const maxReason = 200

// Reason is the part of a request in which someone says why they do it.
type Reason struct {
	Reason Field[string] `json:"reason"`
}

// Text returns the reason, or "" if there is none.
func (in Reason) Text() (text string, _ error) {
	var f Form
	f.Text("reason", in.Reason, &text, maxReason)
	return text, f.Err()
}
