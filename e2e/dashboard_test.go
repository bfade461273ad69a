package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

// dashboardHostile would replace the page, were it ever read as markup.
const dashboardHostile = `<img src=x onerror=document.body.remove()><b>bold</b>`

// dashboard is a running one.
type dashboard struct {
	*rawClient
	address, host, token string
}

func (s *sandbox) dashboard(flags ...string) dashboard {
	s.t.Helper()
	c := s.raw(append([]string{"dashboard"}, flags...)...)
	address := await(s.t, "the address", c.lines)
	u := must(url.Parse(address)).in(s.t)
	s.t.Cleanup(func() {
		if runtime.GOOS == "windows" {
			_ = c.cmd.Process.Kill()
			c.wait()
		} else if _ = c.cmd.Process.Signal(os.Interrupt); c.wait().code != 0 {
			s.t.Errorf("the dashboard ended badly: %s", &c.stderr)
		}
	})
	return dashboard{c, address, u.Host, u.Query().Get("token")}
}

// fetch posts if there is a body. TOKEN in the path stands for the token, and headers come in pairs.
func (d dashboard) fetch(path, body string, headers ...string) (int, http.Header, string) {
	d.t.Helper()
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	r := must(http.NewRequestWithContext(d.t.Context(), method, "http://"+d.host+strings.ReplaceAll(path, "TOKEN", d.token), strings.NewReader(body))).in(d.t)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	response, err := http.DefaultClient.Do(r)
	check(d.t, err)
	defer response.Body.Close()
	return response.StatusCode, response.Header, string(must(io.ReadAll(response.Body)).in(d.t))
}

// dashboardJudge stands in for a model. It clicks the first thing offered, until the page gives thanks.
func dashboardJudge(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var asked struct {
			State     json.RawMessage
			Questions map[string]struct {
				Type     string
				Criteria json.RawMessage
			}
		}
		_ = json.NewDecoder(r.Body).Decode(&asked)
		answers := object{}
		for id, q := range asked.Questions {
			answer := object{"type": q.Type, "noul": 0.02, "score": 1}
			if strings.Contains(string(asked.State), "Thank you") {
				answer["noul"] = 0.97
			}
			if q.Type == "choice" {
				first := strings.Split(string(q.Criteria), `"`)[1]
				answer["choice"], answer["probabilities"] = first, object{first: 0.9}
			}
			answers[id] = answer
		}
		io.WriteString(w, encode(object{"model": "stand-in", "answers": answers}))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestDashboardAnswersOnlyItsOwnPage(t *testing.T) {
	t.Parallel()
	web, box := newSite(t, nil), newSandbox(t, "TYPESAFE_API_KEY=SECRET1", "LEANBROWSER_JUDGE_KEY=SECRET2", "LEANBROWSER_PROXY=http://ann:SECRET3@127.0.0.1:1")
	box.savedFlow("in", fmt.Sprintf("vars:\n  password: SECRET4\nsteps:\n  - {kind: navigate, url: '%s/?key=SECRET5'}\n  - {kind: type, name: Pin, text: SECRET6}\n", web.url))
	check(t, os.WriteFile(filepath.Join(box.state, "out.yaml"), []byte("steps:\n  - {kind: back}\n"), 0o600))
	d := box.dashboard("--judge-url", dashboardJudge(t)+"/SECRET7aB3dE5fG7hJ9kL1mN3pQ5rS7tU9vW")
	_, port, _ := strings.Cut(d.host, ":")
	for _, c := range []struct {
		want       int
		path, body string
		headers    []string
	}{
		{200, "/?token=TOKEN", "", nil},
		{200, "/page/TOKEN/main.js", "", []string{"Host", "localhost:" + port, "Origin", "http://localhost:" + port}},
		{200, "/api/settings?token=TOKEN", "", nil},
		{200, "/api/flows?token=TOKEN", "", nil},
		{200, "/api/judge?token=TOKEN", "", nil},
		{401, "/", "", nil},
		{401, "/api/settings?token=TOKENx", "", nil},
		{401, "/page/x/main.js", "", nil},
		{401, "/api/doctor", "{}", nil},
		{403, "/?token=TOKEN", "", []string{"Host", "rebound.test:" + port}},
		{403, "/?token=TOKEN", "", []string{"Host", "127.0.0.1"}},
		{403, "/api/flows/in/runs?token=TOKEN", "{}", []string{"Origin", web.url}},
		{403, "/api/settings?token=TOKEN", "", []string{"Origin", "null"}},
		{405, "/api/settings?token=TOKEN", `{"authority":"local"}`, nil},
		{405, "/api/doctor?token=TOKEN", "", nil},
		{400, "/api/flows/in/runs?token=TOKEN", `{"authority":"local"}`, nil},
		{400, "/api/goals?token=TOKEN", `{"goal":"g","url":"localhost","budget_usd":9}`, nil},
		{400, "/api/flows/..%2Fout/runs?token=TOKEN", "{}", nil},
		{400, "/api/goals/a/pictures/..%2F..%2Fout.yaml?token=TOKEN", "", nil},
		{404, "/api/flows/in/runs/..%2F..?token=TOKEN", "", nil},
		{404, "/page/TOKEN/..%2Fserver.go", "", nil},
		{400, "/api/stats?since=soon&token=TOKEN", "", nil},
	} {
		status, header, body := d.fetch(c.path, c.body, c.headers...)
		if status != c.want {
			t.Errorf("%s %v: got %d, want %d: %.300s", c.path, c.headers, status, c.want, body)
		}
		wantText(t, header.Get("Content-Security-Policy")+header.Get("Referrer-Policy"), "default-src 'none'", "no-referrer")
		if wantNoText(t, body, "SECRET"); status != 200 {
			wantNoText(t, body, d.token)
		}
	}

	// The operator's authority holds for a run.
	d.fetch("/api/flows/in/runs?token=TOKEN", "{}")
	var job message
	for deadline := time.Now().Add(patience); job.at("running") != "false" && time.Now().Before(deadline); {
		_, _, body := d.fetch("/api/job?token=TOKEN", "")
		job = parseMessage(t, body)
	}
	wantText(t, job.at("error"), "--allow")
	if wantNoText(t, job.String(), "SECRET"); len(web.asked("/")) > 0 {
		t.Error("the run reached the site")
	}
	if end := box.run("", "dashboard", "--port", port); end.code != 1 || end.stdout != "" || !strings.Contains(end.stderr, "--port") {
		t.Error(end)
	}
}

func TestDashboardInABrowser(t *testing.T) {
	t.Parallel()
	escaped := strings.ReplaceAll(dashboardHostile, "<", "&lt;")
	web := newSite(t, map[string]string{
		"/":      "<title>" + escaped + "</title><input aria-label=Name><input aria-label=Password type=password><a href=/done>Order</a>",
		"/done":  "<title>Done</title><p>Thank you. " + escaped,
		"/start": "<title>" + escaped + "</title><a href=/done>Order " + escaped + "</a>",
	})
	box := newSandbox(t, "LEANBROWSER_VIEWPORT=800x500")
	d := box.dashboard("--allow", web.host, "--judge-url", dashboardJudge(t))
	c := newViewer(t, d)
	do, click, enter := c.do, c.click, c.enter
	pictures := func(want int) {
		t.Helper()
		html := c.ok("browser_extract", object{"format": "html", "css": ".steps"})
		if got := strings.Count(html, "<img "); got != want || strings.Contains(html, "<b>") {
			t.Fatalf("want %d pictures and no markup of the site's in:\n%s", want, html)
		}
		if status, header, _ := d.fetch(capture(t, html, `src="[^"]*(/api/[^"?]+)`)+"?token=TOKEN", ""); status != 200 || !strings.HasPrefix(header.Get("Content-Type"), "image/") {
			t.Errorf("a picture gives %d, %v", status, header)
		}
	}

	wantText(t, do("No browser steps in this period", c.see("No calls in this period")), "--dir")
	c.accessible()
	do("No browser is running", click("Watch"))
	c.accessible()
	do("No flow is saved", click("Flows"))

	box.savedFlow("order", fmt.Sprintf("steps:\n  - {kind: navigate, url: '%s'}\n  - {kind: type, name: Name, text: '${who}'}\n"+
		"  - {kind: type, name: Password, text: '${password}'}\n  - {kind: click, name: Order}\n  - {kind: wait, text: '${wanted}', timeout_ms: 200}\n", web.url))
	do("No goal has been run", click("Goals"))
	ordering := web.hold("/done")
	do("Run it", click("Flows"), click("order"))
	live := do(`4. click "Order"`, enter("who", "Ada"), enter("password", "hunter2hunter2"), enter("wanted", "never"), object{"kind": "press", "key": "Enter"})
	await(t, "the order", ordering.arrived)
	wantText(t, live, "running", "Stop")
	pictures(3)
	if status, _, _ := d.fetch("/api/flows/order/runs?token=TOKEN", "{}"); status != http.StatusConflict {
		t.Errorf("a second run at once gives %d", status)
	}
	ordering.release()
	do("The run is kept here")
	wantText(t, do("${who}", click("The run is kept here")), "failed", "5 steps of 5", "Ada", dashboardHostile)
	pictures(5)
	c.accessible()
	wantNoText(t, c.transcript.String(), "hunter2hunter2")

	do("Run a goal", click("Goals"))
	do("The run is kept here", enter("Goal", "Order one"), enter("Start at", web.url+"/start"), click("Run the goal"))
	wantText(t, do("goal_done", click("The run is kept here"), object{"kind": "click", "css": ".step:last-child summary"}), "success", "On the page: "+dashboardHostile, "97%")
	pictures(2)

	do("Nothing has been asked", click("Judge"))
	do("“Question” is empty", enter("Question", " "), click("Ask the judge"), c.find("input:focus"))
	do("“About this text” is empty", enter("Question", "Is it polite?"), click("Ask the judge"))
	c.accessible()
	do("97% yes", enter("Question", "Is it polite?"), enter("About this text", "Thank you"), click("Ask the judge"))
	do("90%", object{"kind": "select", "name": "Kind of answer", "values": "One of some options"}, enter("Options, one a line", "9\n1"), click("Ask the judge"))
	wantText(t, c.ok("browser_extract", object{"format": "text", "css": ".verdict"}), "\n9\n")

	costsTranscript(t, filepath.Join(box.home, ".claude"), costsRow(1, "playwright", "claude-opus-4-7", time.Now().Format(time.RFC3339), false, 99_000)+
		costsRow(2, "leanbrowser", dashboardHostile, time.Now().Format(time.RFC3339), true, 0))
	do("US dollars a day", click("Overview"), object{"kind": "wait", "text": "Calls a day"})
	wantText(t, do("US dollars an hour", click("24 hours"), object{"kind": "wait", "text": "Calls an hour"}), "$0.057", "unpriced", dashboardHostile, "127.0.0.1")
	wantText(t, c.ok("browser_observe", nil), "Calls an hour: 3 in all")
	do("Succeeded", object{"kind": "wait", "css": "svg rect.bad"}, click("Calls as a table"))
	wantText(t, do(`wait "${wanted}"`, click("Failures"), object{"kind": "wait", "text": "Failure modes"}), "timeout")
	do("Every check passed", click("Doctor"), click("Run the checks"))
	c.accessible()

	stuck := web.hold("/")
	do("Run it", click("Flows"), click("order"))
	do("Stop", enter("who", "Ada"), enter("password", "hunter2hunter2"), enter("wanted", "never"), click("Run the flow"))
	await(t, "the second run", stuck.arrived)
	wantText(t, do("The run is kept here", click("Stop")), "stopped", "the run was stopped")
}
