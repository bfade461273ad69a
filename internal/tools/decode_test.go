package tools

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/seeded"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools/reply"
)

func toolNamed(t rapid.TB, name string) Tool {
	t.Helper()
	tool, err := Find(Core(), "browser_"+name)
	if err != nil {
		t.Fatal(err)
	}
	return tool
}

var lenientCases = []struct{ tool, given, want string }{
	{"observe", ``, `{}`},
	{"observe", `null`, `{}`},
	{"observe", `"{\"query\":\"tea\"}"`, `{"query":"tea"}`},
	{"observe", `{"scope":" Page ","max_chars":" 300 ","query":12.50,"cursor":null,"unknown":null}`, `{"scope":"page","query":"12.50","max_chars":300}`},
	{"observe", `{"max_chars":3e2,"query":["tea"]}`, `{"query":"tea","max_chars":300}`},
	{"observe", `{"max_chars":"","query":"null"}`, `{"query":"null"}`},
	{"open", `{"url":"a.test","new_tab":"True"}`, `{"url":"a.test","new_tab":true}`},
	{"act", `{"kind":"check","checked":"false","x":"0","y":1.5}`, `{"kind":"check","x":0,"y":1.5,"checked":false}`},
	{"act", `{"kind":"check","checked":"null"}`, `{"kind":"check"}`},
	{"act", `{"kind":"type","text":""}`, `{"kind":"type"}`},
	{"act", `{"kind":"type","text":" [\"As Typed\"] "}`, `{"kind":"type","text":" [\"As Typed\"] "}`},
	{"act", `{"kind":"type","text":12345678901234567890}`, `{"kind":"type","text":"12345678901234567890"}`},
	{"act", `{"kind":"select","values":"Red, dark"}`, `{"kind":"select","values":["Red, dark"]}`},
	{"act", `{"kind":"select","values":"[\"a\",2]"}`, `{"kind":"select","values":["a","2"]}`},
	{"act", `{"kind":"select","values":"[none]","files":""}`, `{"kind":"select","values":["[none]"]}`},
	{"batch", `{"steps":{"kind":"back"}}`, `{"steps":[{"kind":"back"}]}`},
	{"batch", `{"steps":["{\"kind\":\"extract\",\"format\":\"Links\"}"]}`, `{"steps":[{"kind":"extract","format":"links"}]}`},
	{"plan", `{"steps":"[{\"kind\":\"wait\",\"ms\":\"5\"}]"}`, `{"steps":[{"kind":"wait","ms":5}]}`},
}

func TestArgumentsAreReadAsModelsSendThem(t *testing.T) {
	for _, c := range lenientCases {
		if got, err := toolNamed(t, c.tool).decode([]byte(c.given)); err != nil || asJSON(got) != c.want {
			t.Errorf("%s: got %s (%v), want %s", c.given, asJSON(got), err, c.want)
		}
	}
}

var refusedCases = []struct{ tool, given, says string }{
	{"open", `{`, "not JSON"},
	{"open", `"hunter2"`, "expected a JSON object"},
	{"open", `{"url":null}`, "url is missing"},
	{"open", `{"url":{"hunter2":1}}`, "url must be a string"},
	{"open", `{"ulr":"hunter2"}`, `unknown key "ulr"; did you mean url?`},
	{"open", `{"url":"a","newTab":true}`, "did you mean new_tab?"},
	{"open", `{"url":"a","new_tab":"hunter2"}`, "new_tab must be true or false"},
	{"tabs", `{"all":true}`, "takes no arguments"},
	{"act", `{"action":"click"}`, "did you mean kind?"},
	{"act", `{"kind":"type","value":"hunter2"}`, "did you mean text?"},
	{"act", `{"kind":"select","value":"hunter2"}`, "did you mean values?"},
	{"act", `{"kind":"type","name":"Email"}`, "text is missing"},
	{"act", `{"kind":" Type","name":"Email"}`, "text is missing"},
	{"act", `{"kind":["type"],"name":"Email"}`, "text is missing"},
	{"act", `{"kind":"type","text":["hunter2","b"]}`, "text must be a string"},
	{"act", `{"kind":"click","count":1.5}`, "count must be a whole number"},
	{"act", `{"kind":"click","x":"NaN"}`, "x must be a number"},
	{"act", `{"kind":"click","count":1e300}`, "count must be a number"},
	{"act", `{"kind":"select","values":[{"label":"hunter2"}]}`, "each of values must be a string"},
	{"batch", `{"steps":[{"kind":"back"},{"kind":"click","nme":"hunter2"}]}`, `at step 1: unknown key "nme"; did you mean name?`},
	{"batch", `{"steps":[null]}`, "at step 0: kind is missing"},
}

func TestRefusalsNameTheKeyAndNeverTheValue(t *testing.T) {
	for _, c := range refusedCases {
		// With no browser, a call that got past decoding would fail in another way.
		result, failure := toolNamed(t, c.tool).Call(t.Context(), Env{}, []byte(c.given))
		if got := reply.Text(result, failure); !strings.HasPrefix(got, "error invalid_params") || !strings.Contains(got, c.says) || strings.Contains(got, "hunter2") {
			t.Errorf("%s: got %q, want %q", c.given, got, c.says)
		}
	}
}

func TestAStepMeansTheSameWithEveryValueAsAString(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		want := browser.Step{Kind: "click", Name: rapid.String().Draw(t, "name"), Count: rapid.IntRange(-1e9, 1e9).Draw(t, "count"), Submit: rapid.Bool().Draw(t, "submit"),
			X: rapid.Ptr(rapid.Float64Range(-1e9, 1e9), true).Draw(t, "x"), Checked: rapid.Ptr(rapid.Bool(), true).Draw(t, "checked"), Values: rapid.SliceOfN(rapid.String(), 1, 3).Draw(t, "values")}
		var fields map[string]any
		if err := json.Unmarshal([]byte(asJSON(want)), &fields); err != nil {
			t.Fatal(err)
		}
		for key, value := range fields {
			if _, isText := value.(string); !isText {
				fields[key] = asJSON(value)
			}
		}
		got, err := toolNamed(t, "batch").decode([]byte(asJSON(map[string]string{"steps": asJSON([]any{fields})})))
		if err != nil || !reflect.DeepEqual(got.(browser.BatchRequest).Steps, []browser.Step{want}) {
			t.Fatalf("%s gave %s (%v)", asJSON(fields), asJSON(got), err)
		}
	})
}

func TestEveryFieldOfARequestCanBeGiven(t *testing.T) {
	var check func(where string, request reflect.Type, params []Param)
	check = func(where string, request reflect.Type, params []Param) {
		taken := map[string]bool{"": true, "-": true}
		for _, p := range params {
			if taken[p.Name] = true; p.Items != nil {
				check(where+"."+p.Name, fieldNamed(request, p.Name).Type.Elem(), p.Items)
			}
		}
		for _, field := range reflect.VisibleFields(request) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			onlyInBatch := where == "browser_act" && slices.Contains(strings.Fields("scope query within format max_chars cursor save full_page scale annotate"), name)
			if !taken[name] && !onlyInBatch {
				t.Errorf("%s does not take %s", where, name)
			}
		}
	}
	for _, tool := range Core() {
		check(tool.Name, tool.request, tool.Params)
	}
}

func TestFindOffersTheNearestTool(t *testing.T) {
	for name, want := range map[string]string{"open": "browser_open", "browser_screnshot": "browser_screenshot", "Browser_Tabs": "browser_tabs"} {
		if _, err := Find(Core(), name); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAFaultInAToolBecomesAnError(t *testing.T) {
	var logged strings.Builder
	log.SetOutput(&logged)
	defer log.SetOutput(os.Stderr)
	for says, call := range map[string]func(context.Context, Env, none) (*none, error){
		"disk full":     func(context.Context, Env, none) (*none, error) { return nil, errors.New("disk full") },
		"failed inside": func(context.Context, Env, none) (*none, error) { panic("hunter2") },
	} {
		result, failure := Define(Tool{}, call).Call(t.Context(), Env{Browser: new(browser.Browser)}, nil)
		if got := reply.Text(result, failure); result != nil || !strings.HasPrefix(got, "error internal_error") || !strings.Contains(got, says) || strings.Contains(got, "hunter2") {
			t.Errorf("got %v and %q", result, got)
		}
	}
	if got := logged.String(); !strings.Contains(got, "hunter2") || !strings.Contains(got, "decode_test.go") {
		t.Errorf("the log lacks the panic's value or place: %s", got)
	}
}

// FuzzArguments also hands each step to Plan, which checks it as a call would, with no Chrome.
func FuzzArguments(f *testing.F) {
	for _, c := range lenientCases {
		f.Add(c.given)
	}
	for _, c := range refusedCases {
		f.Add(c.given)
	}
	f.Add(`{"steps":[{"kind":"press","key":"Control+a"},{"kind":"navigate","url":"localhost:80/?a=b"},{"kind":"drag","ref":"@e5","to":"e6"}]}`)
	b, err := browser.Launch(f.Context(), browser.Options{Home: f.TempDir()})
	if err != nil {
		f.Fatal(err)
	}
	defer b.Close()
	table, plan := Core(), toolNamed(f, "plan")
	f.Fuzz(func(t *testing.T, arguments string) {
		for _, tool := range table {
			request, err := tool.decode([]byte(arguments))
			if failure, ok := errors.AsType[*code.Error](err); err != nil && (!ok || failure.Code != "invalid_params" || strings.Contains(failure.Message, "\n")) {
				t.Fatalf("%s: %v", tool.Name, err)
			}
			if _, err := json.Marshal(request); err != nil {
				t.Fatalf("%s took what JSON cannot hold: %v", tool.Name, err)
			}
		}
		if _, failure := plan.Call(t.Context(), Env{Browser: b}, []byte(arguments)); failure != nil && failure.Code != "invalid_params" {
			t.Fatal(failure)
		}
	})
}
