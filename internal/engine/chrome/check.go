package chrome

import "context"

// Check is the checkbox, radio or switch that a target stands for.
type Check struct {
	Node Node `json:"id"`
	// State is "true", "false" or "mixed"; it is empty when there is no such control.
	State string `json:"state"`
	Radio bool   `json:"radio"`
	// Mute means that its markup cannot tell its state, which is then given as "false".
	Mute bool `json:"mute"`
}

// Check inspects n as something to tick.
func (n Node) Check(ctx context.Context) (check Check, err error) {
	err = n.call(ctx, "inspectCheck", nil, &check)
	return check, err
}
