package intent

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

func TestPlaces(t *testing.T) {
	for path, want := range map[string]string{
		"": "/", "/issues/12/": "/issues/:id", "/issues/12/edit?x=…#c3": "/issues/:id/edit", "/browse/PROJ-7": "/browse/:id", "/p/42-a-title": "/p/:id", "/item/9.html": "/item/:id",
		"/c/3f2a9bc": "/c/:id", "/u/123e4567-e89b-12d3-a456-426614174000": "/u/:id", "/api/v2/oauth2/2fa": "/api/v2/oauth2/2fa", "/#/orders/5?tab=…": "/#/orders/:id", "/a;jsessionid=1": "/a",
	} {
		if got, ok := placeOf("https://example.com" + path); !ok || got != (place{"https://example.com", want}) {
			t.Errorf("%s: %v, want %s", path, got, want)
		}
	}
	if _, ok := placeOf("about:blank"); ok {
		t.Error("about:blank has a place")
	}
}

func taught(url, intent string) browser.Attempt {
	return browser.Attempt{
		Step: browser.Step{Kind: "click", Intent: intent, Name: "Save"}, URL: url, Target: &browser.Element{Role: "button", Name: "Save"}, Receipt: &receipts.Receipt{},
	}
}

var home = place{"https://example.com", "/"}

func TestTheStoredFormatOpensWhole(t *testing.T) {
	const path = "../../../testdata/formats/intents-1.json"
	var s site
	if err := format.Load(path, &s); err != nil {
		t.Fatal(err)
	}
	sample, _ := os.ReadFile(path)
	var want bytes.Buffer
	_ = json.Compact(&want, sample)
	if got, _ := json.Marshal(s); `{"schema":"leanbrowser-intents/1",`+string(got[1:]) != want.String() {
		t.Errorf("%s", got)
	}
}

func TestAFileThatCannotBeReadIsLeftAlone(t *testing.T) {
	for content, want := range map[string]string{`{"schema":"leanbrowser-intents/2"}`: "newer", `{"sch`: "damaged"} {
		m := Memory{Dir: t.TempDir()}
		path := filepath.Join(m.Dir, home.fileName())
		_ = os.WriteFile(path, []byte(content), 0o600)
		_, recalled := m.target("save", home)
		learnt := m.Learn(taught(home.origin, "save"))
		if after, _ := os.ReadFile(path); string(after) != content || !strings.Contains(fmt.Sprint(recalled), want) || !strings.Contains(fmt.Sprint(learnt), want) {
			t.Errorf("%v, %v, %s", recalled, learnt, after)
		}
	}
}

func TestOnlyFailuresInARowThatAreItsOwnTurnAnEntryOff(t *testing.T) {
	var s site
	s.learn(taught(home.origin, "save"), home, time.Now())
	for _, c := range []struct {
		kind, code string
		found      bool
		failures   int
	}{
		{"click", "not_found", false, 1}, {"click", "timeout", true, 1}, {"select", "not_found", true, 1}, {"wait", "not_found", false, 1},
		{"click", "expectation_failed", true, 2}, {"click", "", true, 0}, {"click", "ambiguous", false, 1},
	} {
		attempt := browser.Attempt{Step: browser.Step{Kind: c.kind, Intent: "Save"}, Receipt: &receipts.Receipt{ErrorCode: c.code}}
		if c.found {
			attempt.Target = &browser.Element{}
		}
		if s.learn(attempt, home, time.Now()); s.Entries[0].Failures != c.failures || s.Entries[0].Target.Name != "Save" {
			t.Errorf("%+v: %+v", c, s.Entries)
		}
	}
}

func TestTheOldestAreForgotten(t *testing.T) {
	var s site
	for i := range maxEntries + 1 {
		s.learn(taught(home.origin, fmt.Sprint(i)), home, time.Now())
	}
	if len(s.Entries) != maxEntries || s.Entries[0].Intent != "1" {
		t.Errorf("%d entries, from %s", len(s.Entries), s.Entries[0].Intent)
	}

	m := Memory{Dir: t.TempDir()}
	for i := range maxSites {
		text := fmt.Sprintf(`{"schema":%q,"entries":[{"used":"%d-01-01T00:00:00Z"}]}`, format, 2000-i)
		_ = os.WriteFile(filepath.Join(m.Dir, fmt.Sprint(i, ".json")), []byte(text), 0o600)
	}
	if err := m.Learn(taught(home.origin, "save")); err != nil {
		t.Fatal(err)
	}
	left, _ := filepath.Glob(filepath.Join(m.Dir, "*.json"))
	if _, err := os.Stat(filepath.Join(m.Dir, fmt.Sprint(maxSites-1, ".json"))); err == nil || len(left) != maxSites {
		t.Errorf("%d sites are left, and the oldest gives %v", len(left), err)
	}
}

func TestWritersSideBySideLoseNothing(t *testing.T) {
	m := Memory{Dir: t.TempDir()}
	var wg sync.WaitGroup
	for i := range 8 {
		wg.Go(func() { _ = m.Learn(taught(home.origin, fmt.Sprint(i))) })
	}
	wg.Wait()
	for i := range 8 {
		if _, err := m.target(fmt.Sprint(i), home); err != nil {
			t.Error(err)
		}
	}
}

func TestAnIntentIsFoundHoweverItWasFolded(t *testing.T) {
	s := site{Entries: []entry{{Intent: "don’t save – now", Pattern: "/"}}}
	if s.find(fold.Name("Don’t  Save – now"), "/") != 0 {
		t.Error("it was not found")
	}
}
