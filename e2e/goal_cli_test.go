package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/goal"
)

func goalRun(s *sandbox, code int, args ...string) (result goal.Result, ran finished) {
	s.t.Helper()
	if ran = s.run("", slices.Concat([]string{"run", "--json"}, goalLoopback, args)...); ran.code != code || json.Unmarshal([]byte(ran.stdout), &result) != nil {
		s.t.Fatalf("want exit %d and a result, got %s", code, ran)
	}
	return result, ran
}

// goalStored is the text of every JSON file in the state folder.
func goalStored(s *sandbox) (text string) {
	check(s.t, filepath.WalkDir(s.state, func(path string, _ fs.DirEntry, err error) error {
		if strings.Contains(filepath.Ext(path), ".json") {
			text += string(must(os.ReadFile(path)).in(s.t))
		}
		return err
	}))
	return text
}

func TestGoalSendsAndKeepsNoSecret(t *testing.T) {
	t.Parallel()
	at, j := goalSites(t), newGoalJudge(t, map[string]goalScript{"Sign in": goalSignIn})
	s := newSandbox(t, "LEANBROWSER_NO_KEYRING=1", "TYPESAFE_API_KEY=hosted-key-3391", "LEANBROWSER_JUDGE_KEY=own-key-8842")
	if set := s.run("larch-needle-88\n", "secret", "set", "word", "--origin", at); set.code != 0 {
		t.Fatal(set)
	}
	args := []string{"--judge-url", j.url, "--goal", "Sign in", "--url", at + "/sign-in.html?from=mail-6620", "--input", "email=ada@example.test", "--secret", "word"}
	dry := s.run("", slices.Concat([]string{"run", "--dry-run"}, goalLoopback, args)...)
	if dry.code != 0 || len(j.asked("")) > 0 {
		t.Fatalf("a dry run sent %d requests: %s", len(j.asked("")), dry)
	}
	result, ran := goalRun(s, 0, append(args, "--pictures")...)
	asked := j.asked("")
	if first := asked[0].body + "\n"; dry.stdout != first {
		t.Errorf("the dry run printed\n%sbut the first request is\n%s", dry.stdout, first)
	}
	wantText(t, asked[len(asked)-1].state.Text, "You signed in with •••")
	wantText(t, ran.stderr, `2 type the secret "word" into textbox "Password" and press Enter: navigated`)
	all := ran.stdout + ran.stderr + goalStored(s)
	for _, request := range asked {
		if all += request.body; request.authorization != "Bearer own-key-8842" {
			t.Errorf("the judge got the authorization %q", request.authorization)
		}
		wantNoText(t, request.body, "<", "iVBOR")
	}
	wantNoText(t, all, "larch-needle-88", "mail-6620", "stub-7741", "cookie-crumb", "hosted-key-3391", "own-key-8842")

	journal := goal.NewJournal(s.state)
	kept := must(journal.Load(result.ID)).in(t)
	step := kept.Steps[1]
	if kept.Status != "success" || len(step.State) != 16 || step.State == kept.Steps[0].State || step.Answers["action"].Choice != "type" || step.ReceiptID == "" || step.Usage.InputTokens != 1000 {
		t.Errorf("the journal holds %+v", kept)
	}
	if words := step.Options["type_target"][step.Answers["type_target"].Choice]; !strings.Contains(words, `textbox "Password"`) {
		t.Errorf("the options are kept as %q", step.Options)
	}
	wantNoText(t, goalStored(s), "ada@example.test")
	for _, name := range []string{step.Picture, kept.LastLook.Picture} {
		wantText(t, http.DetectContentType(must(journal.Picture(result.ID, name)).in(t)), "image/")
	}
}

func TestGoalBudgetsAndExitCodes(t *testing.T) {
	t.Parallel()
	at, j := goalSites(t), newGoalJudge(t, map[string]goalScript{"Sign in": goalSignIn, "Loop": {rules: goalClicks("link")}})
	s := newSandbox(t, "TYPESAFE_BASE_URL="+j.url, "TYPESAFE_API_KEY=hosted-key-3391")
	if got, _ := goalRun(s, 3, "--goal", "Sign in", "--url", at+"/sign-in.html"); got.Status != "needs_user" || got.Blocker != "login" || j.asked("")[0].authorization != "Bearer hosted-key-3391" {
		t.Errorf("%+v", got)
	}
	// Each request costs $0.10, so that a third would pass the default budget.
	if got, _ := goalRun(s, 1, "--goal", "Loop", "--url", at+"/loop-a.html", "--judge-price", "100"); got.Status != "budget_exhausted" || got.CostUSD != 0.2 || len(j.asked("Loop")) != 2 {
		t.Errorf("%+v", got)
	}
	silent := newSite(t, nil)
	silent.hold("/v1/systemone")
	if got, _ := goalRun(s, 1, "--goal", "Wait", "--url", at, "--judge-url", silent.url, "--max-time", "1s"); got.Status != "timeout" {
		t.Errorf("%+v", got)
	}
	refusing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, `{"detail":"no such key: `+r.Header.Get("Authorization")+`"}`, http.StatusUnauthorized)
	}))
	defer refusing.Close()
	got, ran := goalRun(s.with("TYPESAFE_BASE_URL="+refusing.URL), 1, "--goal", "Fail", "--url", at)
	wantText(t, got.Status+" "+got.ErrorCode+" "+ran.stderr, "error judge_failed", "401", "TYPESAFE_API_KEY")
	wantNoText(t, ran.String()+goalStored(s), "hosted-key-3391")
}

func TestGoalCommandsRefuseBadInput(t *testing.T) {
	t.Parallel()
	j := newGoalJudge(t, nil)
	s := newSandbox(t, "LEANBROWSER_NO_KEYRING=1")
	run := func(more ...string) []string {
		return append([]string{"run", "--goal", "Go", "--url", j.url, "--judge-url", j.url}, more...)
	}
	for _, c := range []struct {
		args []string
		code int
		says string
	}{
		{run()[:5], 1, "TYPESAFE_API_KEY"},
		{[]string{"pick", "Which?", "a", "b"}, 1, "--llama-url"},
		{run("--input", "hunter2"), 2, "NAME=VALUE"},
		{run("--input", "a=hunter2", "--input", "a=2"), 2, "twice"},
		{run("--secret", "hunter2"), 1, "secret set"},
		{run("--url", "http://"), 2, "invalid_url"},
		{run("--max-steps", "0"), 2, "from 1"},
		{run("--max-time", "soon"), 2, "90s"},
		{run("--llama-url", j.url), 2, "keep one"},
		{run("--judge-url", "http://me:hunter2@127.0.0.1"), 2, "--judge-url"},
		{[]string{"pick", "Which?", "a", "--judge-url", j.url}, 2, "2 to 255"},
		{[]string{"judge", "--judge-url", j.url}, 2, "--request"},
		{[]string{"judge", "Billing?", "--judge-url", j.url}, 2, "--state"},
		{[]string{"pick", "Which?", "a", "b", "--state", " ", "--judge-url", j.url}, 2, "--state is empty"},
		// The proxy stands between the check and any judge, should the refusal fail.
		{[]string{"check", "It holds", "--url", j.url, "--judge-url", "https://judge.invalid", "--proxy", j.url}, 2, "--disclose-text"},
	} {
		ran := s.run("", c.args...)
		if ran.code != c.code || ran.stdout != "" || !strings.Contains(ran.stderr, c.says) || strings.Contains(ran.stderr, "hunter2") {
			t.Errorf("%q: want exit %d and %q, got %s", c.args, c.code, c.says, ran)
		}
	}
	if asked := j.asked(""); len(asked) > 0 {
		t.Errorf("the judge was asked %s", asked[0].body)
	}
}

func TestGoalRawQuestionsAndCheck(t *testing.T) {
	t.Parallel()
	j := newGoalJudge(t, nil)
	s := newSandbox(t, "LEANBROWSER_JUDGE_URL="+j.url)
	const request = `{"state":{"z":1,"a":[2]},"questions":{"q":{"type":"choice","instructions":"Which?","criteria":{"z":"last","a":null}}}}`
	for i, c := range []struct {
		stdin       string
		args        []string
		sent, shown string
	}{
		{"", []string{"judge", "Billing?", "--state", "charged twice"}, `"state":"charged twice","questions":{"answer":{"type":"noul","instructions":"Billing?"}}`, "0.750\n"},
		{"\ufeff{\"b\": 1}\r\n", []string{"judge", "How bad?", "--level", "mild, or less", "--level", "dire", "--state-file", "-"}, `{"b":1},"questions":{"answer":{"type":"score","instructions":"How bad?","criteria":["mild, or less","dire"]`, "0.750\n"},
		{"", []string{"pick", "Who?", "support", "billing=money, refunds"}, `"criteria":{"support":"support","billing":"money, refunds"}`, "billing\n"},
		{request, []string{"judge", "--request", "-"}, request[1:], `"answers":{"q":{"type":"choice","choice":"a"`},
	} {
		ran := s.run(c.stdin, c.args...)
		if ran.code != 0 {
			t.Fatal(ran)
		}
		wantText(t, ran.stdout, c.shown)
		wantText(t, j.asked("")[i].body, c.sent)
	}

	page := newSite(t, map[string]string{"/": `<h1>Plans</h1><p>Team has a trial. See https://shop.example/?coupon=oak-2210</p>`})
	ran := s.run("", append([]string{"check", "Team has a trial", "--url", page.url + "/?q=elm-4410", "--json"}, goalLoopback...)...)
	var found goal.Finding
	if ran.code != 0 || json.Unmarshal([]byte(ran.stdout), &found) != nil {
		t.Fatal(ran)
	}
	sent := j.asked("")[4]
	if found.Verdict != "supports" || found.SHA256 != fmt.Sprintf("%x", sha256.Sum256([]byte(sent.state.Text))) || found.CapturedAt.IsZero() || found.Truncated {
		t.Errorf("%+v of %q", found, sent.state.Text)
	}
	wantNoText(t, sent.body+ran.stdout, "oak-2210", "elm-4410", "<")
	wantText(t, s.run("", "doctor").stdout, "judge", "kev at "+j.url, "0.482", "model card")
}

func TestCheckWithNoClaimCountsMarks(t *testing.T) {
	t.Parallel()
	page := newSite(t, map[string]string{"/": `<h1>Hurry</h1><p>Experts say that it <b>always</b> works.<p hidden>Really`})
	s, args := newSandbox(t), append([]string{"check", "--url", page.url + "/?q=elm-4410"}, goalLoopback...)
	quoted := s.run("", append(args, "--marks")...).stdout
	wantText(t, quoted, "pressure 1\n", "absolutes 1\n  \"always\" in \"Experts say that it always works.\"", "intensifiers 0\n", "sha256 ", "url "+page.url)
	counted := s.run("", append(args, "--json")...).stdout
	wantText(t, counted, `"unnamed_sources":1`, `"hedges":0`, `"words":7`)
	wantNoText(t, counted, "always", "elm-4410")
	wantText(t, s.run("", append(args, "It works", "--marks")...).stderr, "--marks is for a check with no claim")
}

func TestGoalOverMCPGoesOnWithItsID(t *testing.T) {
	t.Parallel()
	at, j := goalSites(t), newGoalJudge(t, map[string]goalScript{"Sign in": goalSignIn})
	s := newSandbox(t)
	c := s.mcp(olderRevision, append([]string{"--tools", "goal", "--judge-url", j.url}, goalLoopback...)...)
	c.fails("invalid_params", "browser_goal", object{"goal": "Sign in", "judge_url": at})
	c.fails("invalid_params", "browser_goal", object{})
	c.fails("not_found", "browser_goal", object{"id": "nothing"})
	c.fails("tab_not_found", "browser_goal", object{"goal": "Sign in"})

	c.ok("browser_open", object{"url": at + "/sign-in.html"})
	paused := c.ok("browser_goal", object{"goal": "Sign in", "max_steps": 1})
	wantText(t, paused, "needs_user after 0 steps")
	inputs := object{"email": "ada@example.test", "password": "larch-needle-88"}
	wantText(t, c.ok("browser_goal", object{"id": capture(t, paused, `id=(\S+)`), "inputs": inputs, "max_steps": 9}), "max_steps after 1 step", "3 requests")

	id := capture(t, c.ok("browser_goal", object{"goal": "Sign in"}), `id=(\S+)`)
	c.fails("invalid_params", "browser_goal", object{"id": id, "goal": "Leave"})
	wantText(t, c.ok("browser_goal", object{"id": id, "inputs": inputs}), "success after 1 step", "<untrusted>", "Welcome, Ada")
	requests := len(j.asked(""))
	if wantText(t, c.ok("browser_goal", object{"id": id}), "success"); len(j.asked("")) != requests {
		t.Error("a run that had ended asked again")
	}
	wantNoText(t, c.transcript.String()+c.close()+goalStored(s), "larch-needle-88")
	wantText(t, startMCP(t, "--tools", "goal").fails("no_judge", "browser_goal", object{"goal": "Go"}), "TYPESAFE_API_KEY", "--judge-url", "--llama-url")
}
