package model

// Phone is an 11-digit mainland China mobile number.
type Phone string

// DemoPhonePrefix starts the demo users' numbers. No carrier issues it.
const DemoPhonePrefix = "1000000"

// Masked hides the middle of the number: 138****0001.
func (p Phone) Masked() string {
	if len(p) < 11 {
		return "****"
	}
	return string(p[:3]) + "****" + string(p[len(p)-4:])
}
