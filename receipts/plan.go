package receipts

// Plan tells what steps could do, without doing any of them.
type Plan struct {
	Schema    string        `json:"schema"`
	Authority string        `json:"authority"`
	Steps     []PlannedStep `json:"steps"`
}

// PlannedStep is the forecast for one step.
type PlannedStep struct {
	Kind string `json:"kind"`
	// Effects are the possible ones: "navigation", "request", "page_change",
	// "new_tab", "closes_tab", "clears_storage", "download", "sends_text" and "sends_files".
	Effects []string `json:"effects"`
	// RepeatSafe tells whether doing the step twice is as harmless as doing it once.
	RepeatSafe bool `json:"repeat_safe"`
	// Policy is set for a step that the operator's settings speak of.
	Policy *Verdict `json:"policy,omitempty"`
}

// Verdict is what policy says of a step before any name is resolved.
type Verdict struct {
	// URL is the step's address with its query values hidden.
	URL     string `json:"url,omitempty"`
	Allowed bool   `json:"allowed"`
	Code    string `json:"code,omitempty"`
	Reason  string `json:"reason,omitempty"`
}

// NewPlan returns a plan with no steps yet.
func NewPlan(authority string) *Plan {
	return &Plan{Schema: "leanbrowser-plan/1", Authority: authority, Steps: []PlannedStep{}}
}
