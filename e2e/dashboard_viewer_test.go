package e2e

import (
	"regexp"
	"testing"
)

// viewer is a person's browser at a dashboard.
type viewer struct{ *mcpClient }

// newViewer takes its own variables, since the person may be on another machine.
func newViewer(t *testing.T, d dashboard, env ...string) viewer {
	v := viewer{newSandbox(t, env...).mcp(olderRevision, "--allow", d.host, "--no-guards", "--viewport", "1280x2000", "--tools", "debug")}
	v.ok("browser_open", object{"url": d.address})
	return v
}

// do runs steps, waits for the text that they lead to, and returns the page's.
func (v viewer) do(text string, steps ...object) string {
	v.t.Helper()
	v.ok("browser_batch", object{"steps": append(steps, v.see(text))})
	return v.text("main")
}

func (viewer) see(text string) object {
	return object{"kind": "wait", "text": text, "timeout_ms": 40_000}
}
func (viewer) find(css string) object {
	return object{"kind": "wait", "css": css, "timeout_ms": 40_000}
}
func (viewer) click(name string) object { return object{"kind": "click", "name": name} }
func (viewer) enter(name, text string) object {
	return object{"kind": "type", "name": name, "text": text}
}
func (viewer) choose(name, option string) object {
	return object{"kind": "select", "name": name, "values": option}
}

func (v viewer) text(css string) string {
	v.t.Helper()
	return v.ok("browser_extract", object{"format": "text", "css": css})
}

// accessible holds the view to the product's own checks, contrast among them, in both themes.
func (v viewer) accessible() {
	v.t.Helper()
	for _, theme := range []string{"Dark", "Light"} {
		v.ok("browser_act", v.choose("Theme", theme))
		if found := v.ok("browser_inspect", object{"kind": "a11y"}); !regexp.MustCompile(`\b0 faults`).MatchString(found) {
			v.t.Errorf("%s: %s", theme, found)
		}
	}
}
