package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestDashboardTellsRunningStoppedAndInterrupted(t *testing.T) {
	t.Parallel()
	web := newSite(t, map[string]string{"/start": "<title>Shop</title><a href=/done>Order now</a>", "/done": "<p>Thank you"})
	box := newSandbox(t, "LEANBROWSER_ALLOW="+web.host, "LEANBROWSER_JUDGE_URL="+dashboardJudge(t))
	d := box.dashboard()
	v := newViewer(t, d)

	// A goal shows at once, though its first page never comes.
	first := web.hold("/slow")
	v.do("Run a goal", v.click("Goals"))
	v.do("Opening the first page", v.enter("Goal", "Order slowly"), v.enter("Start at", web.url+"/slow"), object{"kind": "check", "css": "[type=checkbox]", "checked": false}, v.click("Run the goal"))
	await(t, "the first page", first.arrived)
	wantText(t, v.do("Order slowly"), "running")
	v.do("it was stopped", v.click("Stop"), v.see("The run is kept here"), v.find("main section:focus"))
	v.accessible()
	wantText(t, v.do("Runs", v.click("Goals"), v.find("label input[type=checkbox]:not(:checked)")), "stopped")
	wantText(t, v.ok("browser_observe", nil), `"Order slowly"`, "/slow")

	// The options are in words, and a run of version 1 has its keys.
	v.do("The run is kept here", v.enter("Goal", "Order one"), v.enter("Start at", web.url+"/start"), v.click("Run the goal"))
	answers := object{"kind": "click", "css": ".step:first-child summary"}
	wantText(t, v.do("click_target", answers), `link "Order now"`, "Nothing does.", "No change.")
	v.accessible()
	const old = "20261225-085456-548a7ea2"
	check(t, os.WriteFile(filepath.Join(box.state, "goals", old+".json"), must(os.ReadFile("../testdata/formats/goal-run-1.json")).in(t), 0o600))
	wantText(t, v.do("click_target", v.click("Goals"), v.see("Start a trial of"), object{"kind": "click", "role": "link", "name": "Start a trial of the Team plan"}, v.find(".step summary"), answers), "e2", "level 2")

	// Runs of other processes.
	start := func(path string, args ...string) *rawClient {
		held := web.hold(path)
		c := box.raw(args...)
		await(t, path, held.arrived)
		return c
	}
	box.savedFlow("wait", fmt.Sprintf("steps:\n  - {kind: navigate, url: '%s/start'}\n  - {kind: navigate, url: '%[1]s/${page}'}\n", web.url))
	killed := start("/goal", "run", "--goal", "Order never", "--url", web.url+"/goal")
	v.do("Opening the first page", v.click("Goals"), v.see("Order never"), v.click("Order never"))
	check(t, killed.cmd.Process.Kill())
	killed.wait()
	wantText(t, v.do("its process ended"), "interrupted")
	killed = start("/flow", "flow", "run", "wait", "--var", "page=flow")
	wantNoText(t, v.do("running", v.click("Flows")), "unknown")
	wantText(t, box.flow(0, "runs", "wait").stdout, "running")
	check(t, killed.cmd.Process.Kill())
	killed.wait()
	wantNoText(t, v.do("interrupted", object{"kind": "click", "role": "link", "name": "wait"}), " 0 ms")

	stops := 1
	if runtime.GOOS != "windows" {
		for path, args := range map[string][]string{"/a": {"run", "--goal", "Order", "--url", web.url + "/a"}, "/b": {"flow", "run", "wait", "--var", "page=b"}} {
			c := start(path, append(args, "--json")...)
			check(t, c.cmd.Process.Signal(os.Interrupt))
			if end := c.wait(); end.code != 1 || !strings.Contains(end.stdout, `"code":"interrupted"`) || strings.Contains(end.stdout, `"code":"timeout"`) {
				t.Errorf("%q after Ctrl-C: %s", args, end)
			}
			stops++
		}
	}
	wantNoText(t, box.costsReport("stats").want(t, "stopped", fmt.Sprint(stops)).at("failure_modes"), "timeout")
	wantNoText(t, v.do("Order never", v.click("Failures"), v.see("Failure modes")), "timeout", "Order slowly")
}

func TestDashboardTakesAVarOfAnyName(t *testing.T) {
	t.Parallel()
	web, names := newSite(t, nil), []string{"addEventListener", "__proto__", "elements", "submit", "constructor", "replaceChildren", "toJSON"}
	box := newSandbox(t, "LEANBROWSER_ALLOW="+web.host)
	box.savedFlow("odd", fmt.Sprintf("steps:\n  - {kind: navigate, url: '%s/got/${%s}'}\n", web.url, strings.Join(names, "}/${")))
	v := newViewer(t, box.dashboard())
	v.do("Run it", v.click("Flows"), v.see("never"), v.click("odd"))
	var steps []object
	want := "/got"
	for i, name := range names {
		steps, want = append(steps, v.enter(name, fmt.Sprint("v", i))), fmt.Sprint(want, "/v", i)
	}
	wantText(t, v.do("The run is kept here", append(steps, v.click("Run the flow"))...), "passed", "${__proto__}")
	if got := web.asked("/got"); len(got) != 1 || got[0] != want {
		t.Errorf("the site was asked for %q, want %s", got, want)
	}
	v.do("Run it", v.click("Back to the flow"))
	wantText(t, v.ok("browser_observe", nil), `"v0"`)
	v.accessible()
}
