//go:build linux

package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// processes returns the ids of the Chrome processes of a kind ("" for the main one) that use the driver's own state folder.
func (d *driver) processes(kind string) (pids []int) {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		raw, _ := os.ReadFile(path)
		command := string(raw)
		if strings.Contains(command, "--user-data-dir="+d.b.options.Home+"/") && strings.Contains(command, "--type="+kind) == (kind != "") {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			pids = append(pids, pid)
		}
	}
	return pids
}

func TestADeadChromeOrTabCostsOneCall(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"", "renderer"} {
		t.Run("killed "+kind, func(t *testing.T) {
			d := driveOwn(t, Options{Home: t.TempDir()})
			arrived, _ := d.gateAt("/held", "")
			old := d.show(`<button onclick="fetch('/held')">Go</button>`)
			var killing sync.WaitGroup
			killing.Go(func() {
				<-arrived
				for _, pid := range d.processes(kind) {
					_ = syscall.Kill(pid, syscall.SIGKILL)
				}
			})
			d.fails(`{'kind':'click','name':'Go'}`, code.BrowserCrashed, unknown, "browser_open")
			killing.Wait()
			fresh := d.show(`<button>Again</button>`)
			if d.has(d.notices("restart"), old.TabID, "lost"); fresh.TabID == old.TabID || fresh.Refs[0].Ref == old.Refs[0].Ref {
				t.Errorf("an id was used again: %+v", fresh)
			}
			d.b.Close()
			if left, _ := os.ReadDir(d.b.runRoot()); len(left) > 0 || len(d.processes("")) > 0 {
				t.Errorf("left behind: %v", left)
			}
		})
	}
}

func TestASpinningTabIsReplaced(t *testing.T) {
	d := drive(t)
	d.show(`<button onclick="for (;;);">Spin</button>`)
	d.fails(`{'kind':'click','name':'Spin','timeout_ms':1500}`, code.Timeout, unknown)
	if _, err := d.b.Observe(t.Context(), ObserveRequest{}); codeOf(err) != code.Timeout {
		t.Error(err)
	}
	d.do(`{'kind':'reload'}`)
	d.shows("button Spin]")
	d.has(d.notices("restart"), "did not answer")
}

func TestCloseDuringAPendingCheckDispatchesNothing(t *testing.T) {
	t.Parallel()
	d := driveOwn(t, Options{})
	var waiting, closed atomic.Bool
	pending := make(chan struct{}, 1)
	d.b.fault = func(method string) error {
		if strings.HasPrefix(method, "Input.") && closed.Load() {
			t.Errorf("%s after Close", method)
		}
		if waiting.Load() && method == "Runtime.callFunctionOn" {
			select {
			case pending <- struct{}{}:
			default:
			}
		}
		return nil
	}
	_, enable := d.gateAt("/enable", "")
	d.show(`<button id=b disabled onclick="fetch('/hit/buy')">Buy</button><script>new EventSource('/enable').onerror = () => b.disabled = false</script>`)
	waiting.Store(true)
	var closing sync.WaitGroup
	closing.Go(func() {
		<-pending
		closed.Store(true)
		d.b.Close()
		enable()
	})
	d.fails(`{'kind':'click','name':'Buy','timeout_ms':40000}`, code.BrowserClosed, rejected)
	closing.Wait()
	d.b.Close()
	if _, err := d.b.Observe(t.Context(), ObserveRequest{}); codeOf(err) != code.BrowserClosed || d.count("/hit/buy") > 0 {
		t.Error(err)
	}
	d.show("Afresh")
	d.shows("Afresh")
}

func TestCancellationAfterDispatchIsUnknown(t *testing.T) {
	d := drive(t)
	arrived, _ := d.gateAt("/held", "")
	d.show(`<button onclick="fetch('/held')">Go</button>`)
	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-arrived; cancel() }()
	if result, err := d.b.Act(ctx, ActRequest{Step: Step{Kind: "click", Name: "Go"}}); err == nil || result.Receipt.Outcome != unknown {
		t.Errorf("%v, %+v", err, result.Receipt)
	}
	d.has(d.page(), "button Go]")
}

func TestABatchThatRunsOutOfTimeSaysWhichStepIsNext(t *testing.T) {
	d := drive(t)
	d.show("Here")
	ctx, cancel := context.WithTimeout(t.Context(), navigationTimeout)
	defer cancel()
	result, err := d.b.Batch(ctx, BatchRequest{Steps: d.parse(`{'kind':'wait','text':'Here'},{'kind':'wait','ms':40000}`)})
	if failure := classify(err); failure.Code != code.Timeout || *failure.Step != 1 || len(result.Steps) != 1 || !strings.Contains(failure.Message, "step 1 is next") {
		t.Error(err)
	}
}

// The page tells its server of each effect before going on, so the server knows what really happened.
func TestEveryReceiptStaysTrueWhenAnyCDPCallFails(t *testing.T) {
	long(t)
	t.Parallel()
	d := driveOwn(t, Options{})
	var calls, failAt atomic.Int32
	d.b.fault = func(string) error {
		if calls.Add(1) == failAt.Load() {
			return errors.New("injected fault")
		}
		return nil
	}
	page := d.put("/task", `<script>const tell = what => { const r = new XMLHttpRequest; r.open('GET', '/hit/' + what + location.search, false); r.send() }</script>
		<input aria-label=Word oninput="tell('typed')"><button onclick="tell('clicked'); say('Sent')">Send</button>`)
	for n := int32(1); ; n++ {
		calls.Store(0)
		failAt.Store(n)
		result, err := d.b.Batch(t.Context(), BatchRequest{Steps: d.parse(fmt.Sprintf(`{'kind':'new_tab','url':'%s?%d'},{'kind':'type','name':'Word','text':'x'},{'kind':'click','name':'Send'}`, page, n))})
		failAt.Store(0)
		for i, uri := range []string{"/task", "/hit/typed", "/hit/clicked"} {
			receipt := &receipts.Receipt{Outcome: rejected}
			if i < len(result.Steps) {
				receipt = result.Steps[i].Receipt
			}
			happened := d.count(fmt.Sprintf("%s?%d", uri, n))
			if happened > 1 || (receipt.Outcome == rejected && happened > 0) || (receipt.Outcome == completed && happened == 0) || (err == nil && receipt.Outcome != completed) {
				t.Errorf("call %d: step %d happened %d times, yet %+v (%v)", n, i, happened, receipt, err)
			}
		}
		if calls.Load() < n {
			if err != nil || n < 30 {
				t.Errorf("the task took %d calls: %v", n, err)
			}
			return
		}
		_, _ = d.b.Act(t.Context(), ActRequest{Step: Step{Kind: "close_tab"}})
	}
}

// TestAPopupStormStopsAtTheLimit runs alone, as so many tabs keep both cores of a small machine busy.
func TestAPopupStormStopsAtTheLimit(t *testing.T) {
	long(t)
	d := driveOwn(t, Options{})
	opener := d.show(`<button onclick="window.open()">Storm</button>`).TabID
	for range chrome.MaxTabs - chrome.ReservedTabs {
		result, err := d.b.Act(t.Context(), ActRequest{TabID: opener, Step: Step{Kind: "click", Name: "Storm", TimeoutMS: 40000}})
		if err != nil {
			t.Fatal(err)
		}
		d.seen = result.Observation
	}
	d.has(d.notices("limit"), "popups were closed")
	for range chrome.ReservedTabs {
		d.do(`{'kind':'new_tab','url':'` + d.URL + `/page1'}`)
	}
	d.fails(`{'kind':'new_tab','url':'`+d.URL+`/page1'}`, code.NotPermitted, rejected, "close_tab")
	if list, _ := d.b.Tabs(t.Context()); len(list.Tabs) != chrome.MaxTabs {
		t.Errorf("%d tabs", len(list.Tabs))
	}
}

func TestDialogsInALoop(t *testing.T) {
	d := drive(t)
	d.show(`<script>for (;;) alert('Again')</script>`)
	d.do(`{'kind':'dialog'}`)
	d.has(d.notices("dialog"), "Again")
	d.show(fmt.Sprintf(`<script>for (let i = 0; i < %d; i++) alert(i)</script>Through`, chrome.MaxDialogs+5))
	d.has(d.notices("restart"), "kept opening dialogs")
	d.do(strings.Repeat(`{'kind':'dialog'},`, chrome.MaxDialogs-1) + `{'kind':'dialog'}`)
	d.shows("Through")
	d.has(d.notices("limit"), "dismissed")
}

// TestAPagePastALimitIsMarked runs alone, as so many frames keep both cores of a small machine busy.
func TestAPagePastALimitIsMarked(t *testing.T) {
	long(t)
	d := driveOwn(t, Options{})
	for _, html := range []string{
		`Top<script>let at = document.body; for (let i = 0; i < 600; i++) at = at.appendChild(document.createElement('div')); at.append('Deep')</script>`,
		`Top` + strings.Repeat(`<iframe srcdoc=x style="width:20px;height:20px"></iframe>`, chrome.MaxFrames+2),
	} {
		d.show(html)
		d.shows("Top", "~ some of the page was not read")
	}
}

func TestEightTabsAtOnce(t *testing.T) {
	d := drive(t)
	page := d.put("/tab", `<input aria-label=Word id=w><button onclick="say(location.search + ' got ' + w.value + '.')">Send</button>`)
	var tabs []string
	for n := range 8 {
		d.do(fmt.Sprintf(`{'kind':'new_tab','url':'%s?%d'}`, page, n))
		tabs = append(tabs, d.seen.TabID)
	}
	var running sync.WaitGroup
	for n, tab := range tabs {
		running.Go(func() {
			for round := range 3 {
				word := fmt.Sprintf("w%d-%d", n, round)
				result, err := d.b.Batch(t.Context(), BatchRequest{TabID: tab, Steps: []Step{{Kind: "type", Name: "Word", Text: word, TimeoutMS: 30000}, {Kind: "click", Name: "Send", TimeoutMS: 30000}}})
				if err != nil || result.Observation.TabID != tab || !strings.Contains(result.Observation.Text, fmt.Sprintf("?%d got %s.", n, word)) {
					t.Errorf("%s: %v, %+v", tab, err, result.Observation)
				}
			}
		})
	}
	running.Wait()
}

func TestAKeptProfile(t *testing.T) {
	t.Parallel()
	options := Options{Home: t.TempDir(), Profile: "work"}
	d := driveOwn(t, options)
	page := d.put("/remember", `<script>say('visit ' + (localStorage.n = +(localStorage.n ?? 0) + 1))</script>`)
	d.open(page)
	second := mustLaunch(options)
	defer second.Close()
	if _, err := second.Open(t.Context(), OpenRequest{URL: page}); codeOf(err) != code.LaunchFailed || !strings.Contains(err.Error(), "in use") {
		t.Error(err)
	}
	d.b.Close()
	d.open(page)
	d.shows("visit 2")
}

// TestNothingGrows runs alone, as it counts the whole process. LEANBROWSER_TEST_SOAK=1 makes it 2,000 actions and 200 tabs.
func TestNothingGrows(t *testing.T) {
	long(t)
	rounds := 4
	if os.Getenv("LEANBROWSER_TEST_SOAK") != "" {
		rounds = 200
	}
	d := driveOwn(t, Options{})
	d.put("/frame", "Framed")
	page := d.put("/churn", `<button onclick="l.innerHTML = ('<a href=#>Row ' + Math.random() + '</a> ').repeat(30)">Churn</button><p id=l></p><iframe src=OTHER/frame></iframe>`)
	lasting := d.open(page).TabID
	work := func(rounds int) (goroutines, files, refs int, heap uint64) {
		for range rounds {
			d.do(`{'kind':'new_tab','url':'` + page + `'},{'kind':'close_tab'}`)
			for range 10 {
				if _, err := d.b.Act(t.Context(), ActRequest{TabID: lasting, Step: Step{Kind: "click", Name: "Churn"}}); err != nil {
					t.Fatal(err)
				}
			}
		}
		d.CloseClientConnections()
		d.page()
		d.hits = nil
		runtime.GC()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		open, _ := os.ReadDir("/proc/self/fd")
		return runtime.NumGoroutine(), len(open), len(d.b.tabs[0].refs.byRef), memory.HeapAlloc
	}
	g0, f0, _, h0 := work(1)
	g1, f1, refs, h1 := work(rounds)
	t.Logf("goroutines %d to %d, descriptors %d to %d, heap %d to %d KiB, %d refs", g0, g1, f0, f1, h0>>10, h1>>10, refs)
	if g1 > g0+3 || f1 > f0+3 || refs > 600 || h1 > h0+(1<<20) {
		t.Error("something grows")
	}
}
