package judge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
)

// Each kind of judge reads goal_done on a scale of its own.
const (
	hostedBar     = 0.85
	hostedLastBar = 0.70
	kevBar        = 0.482
	readoutBar    = 0.174
)

const (
	hostedTokens = 32_000
	// kevTokens holds for every local server, so that a request can be made before the server is known.
	kevTokens = 8192
	// readoutOptions is where a one-token choice loses its accuracy.
	readoutOptions = 50
	// identifyTimeout bounds asking a judge what it is.
	identifyTimeout = 10 * time.Second
)

// Profile is what a judge is, and what follows from that.
type Profile struct {
	// Kind is hosted, kev, readout or unknown.
	Kind  string `json:"kind"`
	URL   string `json:"url"`
	Local bool   `json:"local"`
	// Bar is the goal_done that is success at any step, and LastBar when the run would otherwise end.
	Bar     float64 `json:"bar"`
	LastBar float64 `json:"last_bar"`
	// Why gives the reason for the kind and the bars.
	Why    string `json:"why"`
	Limits Limits `json:"-"`
	// Unfitted means that the bars are not known yet, since each model that llama-server serves has its own.
	Unfitted bool `json:"-"`
}

// Limits are what a request must keep within.
type Limits struct {
	// Tokens bounds the state with the longest question, and Options one choice.
	Tokens, Options int
	// Stepwise means that the judge answers one question after another, and that each token costs time.
	Stepwise bool
}

func (p Profile) String() string {
	bars := fmt.Sprint(p.Bar)
	if p.LastBar != p.Bar {
		bars = fmt.Sprintf("%.2f, or %.2f at the last check", p.Bar, p.LastBar)
	}
	return fmt.Sprintf("%s at %s; goal_done bar %s; %s", p.Kind, p.URL, bars, p.Why)
}

// Limits are those that hold before the judge has been asked anything. A nil Judge gives the hosted service's.
func (j *Judge) Limits() Limits {
	switch {
	case j != nil && j.readout != nil:
		return Limits{kevTokens, readoutOptions, true}
	case j != nil && j.Local():
		return Limits{kevTokens, maxOptions, false}
	}
	return Limits{hostedTokens, maxOptions, false}
}

// assume is the profile as far as the settings tell it.
func (j *Judge) assume() Profile {
	switch {
	case j.fitted > 0:
		return j.profile("readout", j.fitted, j.fitted, "'model setup' fitted that bar to the model")
	case j.readout != nil:
		p := j.profile("readout", 1, 1, "none has been fitted to this model, so a run with no expected text does that first")
		p.Unfitted = j.bar == nil
		return p
	case !j.Local():
		return j.profile("hosted", hostedBar, hostedLastBar, "its address is not loopback")
	}
	return j.unknown("it has not been asked")
}

func (j *Judge) unknown(why string) Profile {
	return j.profile("unknown", kevBar, kevBar, why+", and that bar is the cautious one: a false stuck is seen, and a false success is not")
}

func (j *Judge) profile(kind string, bar, last float64, why string) Profile {
	if j.bar != nil {
		bar, last, why = *j.bar, *j.bar, "--judge-bar sets it"
	}
	return Profile{Kind: kind, URL: j.server.base, Local: j.Local(), Bar: bar, LastBar: last, Why: why, Limits: j.Limits()}
}

// Identify asks a local System One server for its model cards, and a llama-server for its limits.
// After an error the profile is still one to go by.
func (j *Judge) Identify(ctx context.Context) (Profile, error) {
	j.mu.Lock()
	known := j.known
	j.mu.Unlock()
	if known != nil {
		return *known, nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, identifyTimeout, fmt.Errorf("the judge at %s did not answer in %s", j.server.base, identifyTimeout))
	defer cancel()
	p, once := j.assume(), caller{j.server, 0}
	var err error
	if j.readout != nil {
		p.Limits, err = j.readout.limits(ctx, once, p.Limits)
	} else if j.Local() {
		p, err = j.recognise(ctx, once)
	}
	if err == nil {
		j.mu.Lock()
		defer j.mu.Unlock()
		j.known = &p
	}
	return p, err
}

// Describe is the profile for a person. It contacts only a judge on loopback, and tells in Why of one that is away.
func (j *Judge) Describe(ctx context.Context) Profile {
	if !j.Local() {
		return j.assume()
	}
	p, err := j.Identify(ctx)
	if err != nil {
		p.Why += " (" + err.Error() + ")"
	}
	return p
}

func (j *Judge) recognise(ctx context.Context, c caller) (Profile, error) {
	var list struct{ Models, Data []map[string]any }
	if err := c.call(ctx, "/v1/models", nil, &list); err != nil {
		return j.unknown("it is unreachable or lists no models"), err
	}
	cards := slices.Concat(list.Models, list.Data)
	switch {
	case slices.ContainsFunc(cards, func(card map[string]any) bool { return card["run"] != nil || card["base"] != nil }):
		return j.profile("kev", kevBar, kevBar, "its model card has a run or a base, as Kev's has"), nil
	case len(cards) > 0 && !slices.ContainsFunc(cards, saysMore):
		return j.profile("readout", readoutBar, readoutBar, "its model card has only a name, as a GGUF readout's has, and that bar was fitted on 15 runs of Qwen3.5-4B"), nil
	}
	return j.unknown("its model cards are of no known judge"), nil
}

// saysMore tells whether a card holds anything but a name or an id, and what any OpenAI-style list puts around one.
func saysMore(card map[string]any) bool {
	for key := range card {
		if !slices.Contains([]string{"name", "id", "object", "created", "owned_by"}, key) {
			return true
		}
	}
	return cmp.Or(asText(card["name"]), asText(card["id"])) == ""
}
