package journal

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
)

const (
	maxAdvice = 3
	// To rank changes, a call is worth this much reply text, or this much time.
	bytesPerCall = 4000
	msPerCall    = 5000
)

// Advice is one change, with the most that it would have saved.
type Advice struct {
	ID         string `json:"id"`
	Finding    string `json:"finding"`
	Change     string `json:"change"`
	SavesCalls int    `json:"saves_calls"`
	SavesBytes int64  `json:"saves_bytes"`
	SavesMS    int64  `json:"saves_ms"`
}

func (a Advice) worth() int {
	return int(1000 * (float64(a.SavesCalls) + float64(a.SavesBytes)/bytesPerCall + float64(a.SavesMS)/msPerCall))
}

// advise returns the changes that would save most, and none that is worth less than a call.
func advise(h *patterns, modes rows[failures]) []Advice {
	all := []Advice{}
	offer := func(id string, c cost, noun, finding, change string) {
		all = append(all, Advice{id, figures.Counted(c.count, noun) + " " + finding + ".", change, c.calls, c.bytes, c.ms})
	}
	offer("batch", h.unbatched, "browser_act call", "came straight after another action", "Send the steps that can be foreseen as one browser_batch.")
	offer("second_look", h.looks, "browser_observe call", "came straight after an action", "An action's reply already shows what changed. Look again only for more, in the same batch.")
	offer("screenshots", h.pictures, "call", "took a screenshot", "Where the text would do, use browser_observe with query.")
	offer("idle_clicks", h.idleClicks, "click", "changed nothing", "Target the control itself, and give expect, so that a miss is an error.")
	offer("pauses", h.pauses, "step", "waited for a fixed time", "Wait for text instead. An action already waits for its page.")
	for tool, c := range h.large {
		offer("large_replies", *c, tool+" call", "answered with over "+figures.Bytes(int64(largeReply)), "Narrow them with query, within or max_chars.")
	}
	h.endTraces()
	for key, r := range h.sequences {
		if r.count >= 3 {
			offer("flow", r.cost, "visit", fmt.Sprintf("to %s took the same %d kinds of step in the same order", figures.Name(key.host), r.steps),
				"If that is one task, save it as a flow, and run it in one call or from the command line.")
		}
	}
	for mode, f := range modes {
		finding := "failed with " + mode
		if host := f.topHost(); host != "" && *f.hosts[host] == f.calls {
			finding += " on " + host
		} else if host != "" {
			finding += fmt.Sprintf(", %s of them on %s", figures.Count(*f.hosts[host]), host)
		}
		offer("failures", f.cost, "call", finding, remedy(mode))
	}
	all = slices.DeleteFunc(all, func(a Advice) bool { return a.worth() < 1000 })
	slices.SortFunc(all, func(a, b Advice) int { return cmp.Or(b.worth()-a.worth(), cmp.Compare(a.Finding, b.Finding)) })
	return all[:min(len(all), maxAdvice)]
}

func remedy(mode string) string {
	switch mode {
	case code.NotFound:
		return "Use a name exactly as a reply shows it, or find the control with query first."
	case code.Ambiguous:
		return "Narrow the name with role or near."
	case code.StaleRef, code.StaleSnapshot, code.SnapshotRequired:
		return "Target by name, which needs no snapshot."
	case code.NotActionable, code.DialogOpen:
		return "Close the banner or dialog first, in the same batch."
	case code.ExpectationFailed:
		return "Expect text that the page really shows once the step has worked."
	case code.ValueRejected:
		return "Give values in the form that the field asks for."
	case code.NetworkBlocked:
		return "If the site is meant to be reached, start the server with --allow HOST."
	case code.NotPermitted:
		return "If uploads or downloads are meant, start the server with --upload-dir or --download-dir."
	case code.Timeout:
		return "Wait for text that is sure to come, and raise timeout_ms on a slow site."
	case code.NavigationFailed, code.InvalidURL:
		return "Follow the page's links instead of guessing addresses."
	case code.InvalidParams, code.RepeatedAction:
		return "Give the agent the skill that 'install' writes, which teaches the steps."
	case code.LaunchFailed, code.BrowserCrashed:
		return "Run 'leanbrowser-mcp doctor'."
	case unfinished:
		return "The process was killed in mid-action, or is still at it. Check the site before repeating anything."
	}
	return "The error's message says what to try."
}
