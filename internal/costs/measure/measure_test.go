package measure

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const (
	ours   = "mcp__leanbrowser__browser_act"
	sonnet = "claude-sonnet-4-6"
)

// assistant is a row whose one block uses a tool, or is text if there is none.
func assistant(id, model, tool, usage string) string {
	block := `{"type":"text","text":"PRIVATE mcp__playwright__browser_click"}`
	if tool != "" {
		block = fmt.Sprintf(`{"type":"tool_use","name":%q,"input":{"text":"PRIVATE"}}`, tool)
	}
	return fmt.Sprintf(`{"message":{"id":%q,"model":%q,"content":[%s],"usage":{%s}},"type":"assistant","timestamp":"2026-10-25T09:00:00.000Z"}`+"\n", id, model, block, usage)
}

func reading(tokens int) string { return fmt.Sprintf(`"input_tokens":%d`, tokens) }

func sidechain(row string) string { return `{"isSidechain":true,` + row[1:] }

func folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(t, os.WriteFile(path, []byte(text), 0o600))
	}
	return dir
}

func measured(t *testing.T, dir string, since time.Time) *Report {
	t.Helper()
	prices, err := LoadPrices("../../../testdata/formats/prices-1.json")
	check(t, err)
	r, err := Read(t.Context(), dir, since, prices)
	check(t, err)
	if data, _ := json.Marshal(r); strings.Contains(string(data)+r.String(), "PRIVATE") {
		t.Errorf("a message's text is in %s", data)
	}
	return r
}

func ofRows(t *testing.T, rows ...string) *Report {
	t.Helper()
	return measured(t, folder(t, map[string]string{"a.jsonl": strings.Join(rows, "")}), time.Time{})
}

func want(t *testing.T, want string, got ...any) {
	t.Helper()
	if text := strings.TrimSpace(fmt.Sprintln(got...)); text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}

func TestEachMessageCountsOnceWithItsLargestFigures(t *testing.T) {
	dir := folder(t, map[string]string{
		"history.jsonl": "not a transcript",
		"projects/p/a.jsonl": assistant("m1", sonnet, "", `"input_tokens":10,"cache_read_input_tokens":900,"output_tokens":1`) +
			assistant("m1", sonnet, ours, `"input_tokens":10,"output_tokens":5`) +
			assistant("m2", sonnet, ours, reading(2000)) + assistant("m3", sonnet, ours, `"cache_read_input_tokens":6000,"input_tokens":null`) +
			assistant("text", sonnet, "", reading(7)) + assistant("bash", sonnet, "Bash", reading(7)) + assistant("fake", "<synthetic>", ours, "") +
			`{"type":"user","message":{"content":"PRIVATE \ud83d","usage":"none"},"timestamp":1}` + "\n" + sidechain(assistant("r1", sonnet, ours, reading(100))),
		"projects/q/resumed.jsonl":       assistant("m1", sonnet, "", `"cache_creation_input_tokens":90,"output_tokens":40`),
		"projects/p/a/subagents/b.jsonl": assistant("r2", sonnet, ours, reading(200)) + assistant("r3", sonnet, ours, reading(900)) + assistant("m2", sonnet, ours, reading(2000)),
	})
	r := measured(t, dir, time.Time{})
	want(t, "{3 {2000 6000 9000} 0.7666666666666667} {3 {200 900 1200} 0} 10 0 3 40", r.Main, r.Runner, *r.Ratio, r.SkippedLines, r.Files, r.Breakdown[0].OutputTokens)
	want(t, "0", measured(t, dir, time.Date(2026, 10, 25, 9, 0, 1, 0, time.UTC)).Main.Steps)
	want(t, "3", measured(t, dir, time.Date(2026, 10, 25, 9, 0, 0, 0, time.UTC)).Main.Steps)
	one := measured(t, filepath.Join(dir, "projects/p/a.jsonl"), time.Time{})
	want(t, "3 1 <nil>", one.Main.Steps, one.Runner.Steps, one.Ratio)
}

func TestFormsOfTime(t *testing.T) {
	rows := ""
	for _, at := range []string{"2026-10-25 09:00:00Z", "2026-10-25T11:00:00.5+0200", "2026-10-25T09:00:00", "2026-10-25T09:00:00+02:00", "soon"} {
		rows += strings.Replace(assistant(at, sonnet, ours, ""), "2026-10-25T09:00:00.000Z", at, 1)
	}
	r := measured(t, folder(t, map[string]string{"a.jsonl": rows}), time.Date(2026, 10, 25, 8, 0, 0, 0, time.UTC))
	want(t, "3 1", r.Main.Steps, r.UndatedSteps)
}

func TestAFolderAboveTheTranscriptsMakesNoRunner(t *testing.T) {
	dir := folder(t, map[string]string{"subagents/copy/a.jsonl": assistant("m", sonnet, ours, reading(1))})
	want(t, "1", measured(t, filepath.Join(dir, "subagents/copy"), time.Time{}).Main.Steps)
}

func TestRowsOfAMessageAreJoinedAcrossFiles(t *testing.T) {
	var first, second string
	for i := range 200 {
		first, second = first+assistant(fmt.Sprint(i), sonnet, "", reading(i)), second+assistant(fmt.Sprint(i), sonnet, ours, `"output_tokens":7`)
		second += sidechain(assistant(fmt.Sprint("r", i), "claude-opus-4-7", "mcp__playwright__x", `"cache_read_input_tokens":9,"cache_creation":{"ephemeral_5m_input_tokens":3,"ephemeral_1h_input_tokens":5}`))
	}
	dir := folder(t, map[string]string{"a.jsonl": first + "torn\n", "b.jsonl": second})
	r := measured(t, dir, time.Time{})
	want(t, "200 19900 200 3400 1", r.Main.Steps, r.Main.Total, r.Runner.Steps, r.Runner.Total, r.SkippedLines)
}

func TestDamagedAndHugeLines(t *testing.T) {
	huge := strings.Replace(assistant("big", sonnet, ours, reading(5)), "PRIVATE", strings.Repeat(`PRIVATE \"\\`, 500_000), 1)
	whole := assistant("m", sonnet, ours, reading(7))
	r := ofRows(t, "\ufeff\r\n", huge, huge[:len(huge)/2]+"\n", "[]\n", "null\n", `{"type":"assistant"}`+"\n", assistant("x", sonnet, ours, reading(-1)),
		assistant("y", sonnet, ours, `"input_tokens":"many"`), strings.Repeat("\x00", 5<<20)+"\n", strings.Replace(whole, "\n", "\r\n", 1), whole[:40])
	want(t, "2 12 8", r.Main.Steps, r.Main.Total, r.SkippedLines)
}

func TestServers(t *testing.T) {
	for tool, wanted := range map[string]string{
		ours: "leanbrowser", "mcp__plugin_leanbrowser_leanbrowser__browser_open": "leanbrowser", "mcp__leanbrowser-mcp__browser_open": "leanbrowser",
		"mcp__claude-in-chrome__computer": "claude-in-chrome", "mcp__Claude_in_Chrome__computer": "claude-in-chrome", "mcp__Claude_Browser__x": "Claude_Browser",
		"mcp__Control_Chrome__open_url": "Control_Chrome", "mcp__plugin_playwright_playwright__browser_click": "playwright",
		"mcp__plugin_chrome-devtools-mcp_chrome-devtools__click": "chrome-devtools", "mcp__github__playwright": "", "mcp__playwright-docs__search": "",
		"mcp__not_playwright__x": "", "mcp__plugin_playwright_docs__x": "", "mcp__playwright": "", "playwright__x": "",
	} {
		got := ""
		if at := serverOf(tool); at != noServer {
			got = servers[at]
		}
		if got != wanted {
			t.Errorf("%s: got %q, want %q", tool, got, wanted)
		}
	}
}

func TestTheBuiltInPricesTellAModelFromItsSuccessor(t *testing.T) {
	prices, err := LoadPrices("")
	check(t, err)
	for model, want := range map[string]float64{"claude-opus-5": 0.5, "claude-opus-5-5[1m]": 0.2, "claude-fable-5": 1, "claude-fable-5-1": 0.25, "claude-sonnet-5": 0.2, "claude-opus-4-8": 0.5} {
		if got, _ := dollars(prices.of(model), usage{reread: 1e6}); got != want {
			t.Errorf("%s rereads a million tokens for %g, want %g", model, got, want)
		}
	}
}

func TestDollars(t *testing.T) {
	const all = `"input_tokens":1000,"cache_creation_input_tokens":3000,"cache_read_input_tokens":50000,"output_tokens":200`
	const split = all + `,"cache_creation":{"ephemeral_5m_input_tokens":1000,"ephemeral_1h_input_tokens":2000}`
	for _, c := range []struct{ model, usage, want string }{
		{sonnet, all, "0.03225"},
		{sonnet, split, "0.03675"},
		{"claude-haiku-4-5-20251001", all, "0.01075"},
		{"us.anthropic.claude-haiku-4-5-20251001-v1:0", all, "0.01075"},
		{"claude-opus-4-7[1m]", all, "0.05375"},
		{"claude-sonnet-5-5", all, "0.0165"},
		{"claude-haiku-5-5", reading(100_000), "0.01"},
		{"claude-haiku-5-5", reading(100_001), "null"},
		{"claude-opus-4-70", all, "null"},
		{"claude-sonnet-4-6-mini", all, "null"},
		{"", all, "null"},
	} {
		r := ofRows(t, assistant("m", c.model, ours, c.usage))
		got, _ := json.Marshal(r.Breakdown[0].Dollars)
		if unpriced := c.want == "null"; string(got) != c.want || (r.UnpricedSteps == 1) != unpriced || strings.Contains(r.String(), "$") == unpriced {
			t.Errorf("%s: got %s, want %s, in\n%s", c.model, got, c.want, r)
		}
	}
}

func TestPricesFiles(t *testing.T) {
	if _, err := LoadPrices(""); err != nil {
		t.Error(err)
	}
	const model = `{"model":"m","input":1,"cache_write":2,"cache_read":3,"output":4}`
	file := func(models string) string { return `{"as_of":"2026-01-01","models":[` + models + "]}" }
	for text, wanted := range map[string]string{
		"\ufeff// mine\r\n" + file(model+","):                           "",
		file(model + "," + model[:len(model)-1] + `,"up_to_tokens":9}`): "",
		file(model + "," + model):                                       "listed twice",
		file(strings.Replace(model, "output", "ouptut", 1)):             `unknown field "ouptut"`,
		file(strings.Replace(model, `,"output":4`, "", 1)):              `model 1 ("m"): output must be`,
		file(strings.Replace(model, "4", "-4", 1)):                      "output must be",
		file("\n" + strings.Replace(model, "4", `"$4"`, 1)):             "line 2",
		strings.Replace(file(model), "2026-01-01", "01/02/2026", 1):     "as_of",
		file(""): "no prices",
		`{"schema":"leanbrowser-prices/2","models":7}`: "newer",
		"model,input\n": "line 1: not valid JSON",
	} {
		_, err := LoadPrices(filepath.Join(folder(t, map[string]string{"p.json": text}), "p.json"))
		if (err == nil) != (wanted == "") || (err != nil && !strings.Contains(err.Error(), wanted)) {
			t.Errorf("%s: got %v, want %q", text, err, wanted)
		}
	}
}

func TestRowsWithoutAnIDCountApart(t *testing.T) {
	bare := assistant("", sonnet, ours, reading(1))
	requested := `{"requestId":"r",` + bare[1:]
	want(t, "3", ofRows(t, bare, bare, requested, requested).Main.Steps)
}
