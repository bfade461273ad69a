package chrome

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/chromedp/cdproto/dom"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/gate"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/launch"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// comparableName drops case, spacing and the private characters of icon fonts.
func comparableName(name string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(snapshot.Clean(name), unicode.IsSpace), ""))
}

// Chrome's accessibility tree is the oracle. LEANBROWSER_TEST_PAGES names a
// folder of saved pages to hold to 98%; the bundled page must agree whole.
func TestRolesAndNamesAgreeWithChrome(t *testing.T) {
	folder, floor := "../../../testdata/sites", 1.0
	if given := os.Getenv("LEANBROWSER_TEST_PAGES"); given != "" {
		folder, floor = given, 0.98
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self' 'unsafe-inline' data:; base-uri 'self'")
		http.FileServer(http.Dir(folder)).ServeHTTP(w, r)
	}))
	defer site.Close()
	tab := openTab(t, site.Listener.Addr().String())
	pages, _ := filepath.Glob(filepath.Join(folder, "*.html"))
	var named, listed, agreed int
	for _, page := range pages {
		tab.Listen()
		must(t, tab.Navigate(t.Context(), site.URL+"/"+filepath.Base(page)))
		_, err := tab.Settle(t.Context(), Settling{Navigation: time.Minute, Answer: time.Minute})
		must(t, err)
		ours := controlsByNode(t, tab)
		main, err := tab.mainWorld(t.Context())
		must(t, err)
		controls, err := main.offeredControls(t.Context())
		must(t, err)
		missing, err := Overlooked(t.Context(), tab)
		if must(t, err); len(missing) > 0 {
			t.Errorf("%s: the view lacks %v", filepath.Base(page), missing)
		}
		for _, node := range controls {
			role, name := node.role, node.name
			if role == "option" || comparableName(name) == "" {
				continue
			}
			named++
			control := ours[node.node]
			if control == nil {
				t.Logf("%s: left out %s %q", filepath.Base(page), role, name)
				continue
			}
			if listed++; control.Role == role && comparableName(control.Name) == comparableName(name) {
				agreed++
			} else {
				t.Logf("%s: %s %q, but Chrome has %s %q", filepath.Base(page), control.Role, control.Name, role, name)
			}
		}
	}
	t.Logf("Chrome names %d controls; %d are listed, and %d agree (%.1f%%)", named, listed, agreed, 100*float64(agreed)/float64(named))
	if named < 30 || float64(agreed) < floor*float64(named) {
		t.Fail()
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openTab(t *testing.T, site string) *Tab {
	t.Setenv("HOME", t.TempDir())
	executable, err := launch.FindExecutable(os.Getenv("LEANBROWSER_EXECUTABLE"))
	must(t, err)
	rules, err := policy.New(policy.Config{Allow: []string{site}, Only: []string{site}})
	must(t, err)
	g, err := gate.Start(gate.Options{Policy: rules})
	must(t, err)
	t.Cleanup(func() { _ = g.Close() })
	b, err := Launch(context.Background(), Config{Options: launch.Options{Executable: executable, Gate: g.Addr(), Width: 1280, Height: 720, RunRoot: t.TempDir()}, Prove: g.Prove})
	must(t, err)
	t.Cleanup(b.Close)
	tab, err := b.NewTab(t.Context())
	must(t, err)
	return tab
}

func controlsByNode(t *testing.T, tab *Tab) map[cdp.BackendNodeID]*snapshot.Control {
	reading, err := tab.Read(t.Context(), Scope{})
	must(t, err)
	controls := map[cdp.BackendNodeID]*snapshot.Control{}
	for _, line := range reading.Lines {
		for _, span := range line.Spans {
			if span.Control == nil {
				continue
			}
			node, _ := tab.Node(span.Control.Key)
			object, err := node.world.object(t.Context(), "node", args{"id": node.id})
			must(t, err)
			found, err := cdp.Call(t.Context(), node.world.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: object})
			must(t, err)
			controls[found.Node.BackendNodeID] = span.Control
		}
	}
	return controls
}
