package chrome

import (
	"context"
	"time"
)

// Calendar is what an open calendar offers on the way to a date.
type Calendar struct {
	Open bool `json:"open"`
	// Day is the date itself, once its month is shown. Until then Year is a field
	// that takes the year, and Turn the button that leads on, where there are such.
	Day  Node `json:"day"`
	Year Node `json:"year"`
	Turn Node `json:"turn"`
	// Away is how many months lie between, and Disabled means that the day cannot be chosen.
	Away     int  `json:"away"`
	Disabled bool `json:"disabled"`
}

// Calendar looks for a date in the popups of n's document.
func (n Node) Calendar(ctx context.Context, date time.Time) (c Calendar, err error) {
	err = n.call(ctx, "findDay", args{"year": date.Year(), "month": int(date.Month()), "day": date.Day()}, &c)
	return c, err
}

// SetYear sets the Year field of a Calendar.
func (n Node) SetYear(ctx context.Context, year int) error {
	return n.call(ctx, "setYear", args{"year": year}, nil)
}

// Confirmation returns the button with which an open calendar in n's document wants its date confirmed, if any.
func (n Node) Confirmation(ctx context.Context) (button Node, err error) {
	err = n.call(ctx, "findConfirmation", nil, &button)
	return button, err
}
