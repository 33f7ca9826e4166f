package model

// Profile is what a user's page shows besides their name.
type Profile struct {
	UserID    int64  `json:"userId"`
	City      string `json:"city"`
	Introduce string `json:"introduce"`
	Fans      int64  `json:"fans"`
	Followee  int64  `json:"followee"`
	Gender    int64  `json:"gender"`
	Birthday  string `json:"birthday,omitzero"`
	Credits   int64  `json:"credits"`
	Level     int64  `json:"level"`
}
