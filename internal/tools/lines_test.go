package tools

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/seeded"
)

func readDo(t rapid.TB, do any) ([]browser.Step, error) {
	request, err := toolNamed(t, "batch").decode([]byte(asJSON(map[string]any{"do": do})))
	if err != nil {
		return nil, err
	}
	return request.(browser.BatchRequest).Steps, nil
}

func TestALineIsTheStepOfItsJSON(t *testing.T) {
	for line, want := range map[string]string{
		`navigate shop.example/?a=b&c=d`:        `{"kind":"navigate","url":"shop.example/?a=b&c=d"}`,
		`new_tab a.test as=buyer`:               `{"kind":"new_tab","url":"a.test","as":"buyer"}`,
		"  Back \r":                             `{"kind":"back"}`,
		`click Add  to cart`:                    `{"kind":"click","name":"Add  to cart"}`,
		`click 'Don't save' near=Teapot nth=-1`: `{"kind":"click","name":"Don't save","near":"Teapot","nth":-1}`,
		`click e12`:                             `{"kind":"click","ref":"e12"}`,
		`click 'e12'`:                           `{"kind":"click","name":"e12"}`,
		`click submit`:                          `{"kind":"click","name":"submit"}`,
		`click 3`:                               `{"kind":"click","name":"3"}`,
		`click x=0 y=1.5 modifiers=Shift modifiers=Alt`: `{"kind":"click","x":0,"y":1.5,"modifiers":["Shift","Alt"]}`,
		`click css='a[title="Add to cart"]'`:            `{"kind":"click","css":"a[title=\"Add to cart\"]"}`,
		`type Password secret=shop submit`:              `{"kind":"type","name":"Password","secret":"shop","submit":true}`,
		`type First name text=Ada`:                      `{"kind":"type","name":"First name","text":"Ada"}`,
		`type 'First name' Ada King`:                    `{"kind":"type","name":"First name","text":"Ada King"}`,
		`type e4 O'Neil submit`:                         `{"kind":"type","ref":"e4","text":"O'Neil","submit":true}`,
		`type Note "a\n\"b\" \u00e9 near=$HOME"`:        `{"kind":"type","name":"Note","text":"a\n\"b\" é near=$HOME"}`,
		`type Path 'C:\new'`:                            `{"kind":"type","name":"Path","text":"C:\\new"}`,
		`type Search 'submit'`:                          `{"kind":"type","name":"Search","text":"submit"}`,
		`type Search e5`:                                `{"kind":"type","name":"Search","text":"e5"}`,
		`type Search ''`:                                `{"kind":"type","name":"Search"}`,
		`type css=#q tea`:                               `{"kind":"type","css":"#q","text":"tea"}`,
		`type role=textbox near=Teapot 3`:               `{"kind":"type","role":"textbox","near":"Teapot","text":"3"}`,
		`type 'more words' insert`:                      `{"kind":"type","text":"more words","insert":true}`,
		`select Colours Red 'Dark red'`:                 `{"kind":"select","name":"Colours","values":["Red","Dark red"]}`,
		`select Size '["M"]'`:                           `{"kind":"select","name":"Size","values":["[\"M\"]"]}`,
		`select Editor text='two words'`:                `{"kind":"select","name":"Editor","text":"two words"}`,
		`upload Photo a.png b.png`:                      `{"kind":"upload","name":"Photo","files":["a.png","b.png"]}`,
		`check Newsletter checked=false`:                `{"kind":"check","name":"Newsletter","checked":false}`,
		`press ArrowDown count=5 name=List`:             `{"kind":"press","name":"List","key":"ArrowDown","count":5}`,
		`press =`:                                       `{"kind":"press","key":"="}`,
		`drag Apple to='Fruit bowl'`:                    `{"kind":"drag","name":"Apple","to":"Fruit bowl"}`,
		`wait Spinner gone`:                             `{"kind":"wait","name":"Spinner","gone":true}`,
		`wait text='Order placed' timeout_ms=900`:       `{"kind":"wait","text":"Order placed","timeout_ms":900}`,
		`emulate phone dark geo:51.5,0`:                 `{"kind":"emulate","values":["phone","dark","geo:51.5,0"]}`,
		`mock '*/api/orders' status=0`:                  `{"kind":"mock","url":"*/api/orders","status":0}`,
		`mock */api?page=2 text='[]' ms=50`:             `{"kind":"mock","url":"*/api?page=2","text":"[]","ms":50}`,
		`mock */api gone`:                               `{"kind":"mock","url":"*/api","gone":true}`,
		`dialog accept`:                                 `{"kind":"dialog","accept":true}`,
		`observe order total max_chars=300`:             `{"kind":"observe","query":"order total","max_chars":300}`,
		`observe page`:                                  `{"kind":"observe","scope":"page"}`,
		`observe 'page'`:                                `{"kind":"observe","query":"page"}`,
		`observe e4`:                                    `{"kind":"observe","within":"e4"}`,
		`extract Tables`:                                `{"kind":"extract","format":"tables"}`,
		`screenshot full_page annotate`:                 `{"kind":"screenshot","full_page":true,"annotate":true}`,
	} {
		if steps, err := readDo(t, line); err != nil || asJSON(steps) != "["+want+"]" {
			t.Errorf("%s: got %s (%v), want %s", line, asJSON(steps), err, want)
		}
	}
}

// Each doubt has a line that it alone refuses, or for which it alone has the right advice.
var doubtfulLines = map[string]string{
	"no place for an argument": "reload hunter2",
	"a field that may go on":   "select Size M near=Green hunter2",
	"no value":                 "type hunter2 submit",
	"a name that may go on":    "type First name hunter2",
	"a text that may go on":    "type 'Note' hunter2 to submit",
	"several main arguments":   "press e5 hunter2",
	"a field without its =":    "click Save near hunter2",
	"a distance or a time":     "scroll down",
	"a point":                  "click 100 200",
}

func TestADoubtfulLineIsRefusedWithItsNumber(t *testing.T) {
	refused := map[string]string{
		"click Save neer=hunter2": "did you mean near=",
		"click 'hunter2":          "a quote is not closed",
		`type Path "C:\hunter2"`:  "JSON's escapes",
		"click a near=b near=c":   "near is given twice",
		"hunter2 Save":            "must start with a kind",
		"click 'Add' to cart":     "takes one argument",
		"type e4 'hunter2' more":  "quote the whole text",
	}
	for _, doubt := range doubts {
		line, ok := doubtfulLines[doubt.name]
		if !ok {
			t.Errorf("%q has no case", doubt.name)
		}
		refused[line] = strings.ReplaceAll(doubt.advice, "KIND", strings.Fields(line)[0])
	}
	for line, says := range refused {
		_, err := readDo(t, "back\n\n"+line)
		if err == nil || !strings.Contains(err.Error(), "line 3: ") || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", line, err, says)
		}
	}
}

func TestLinesMayComeAsAList(t *testing.T) {
	if steps, err := readDo(t, []string{"back", "forward"}); err != nil || len(steps) != 2 {
		t.Error(steps, err)
	}
	for _, arguments := range []string{`{}`, `{"do":"back","steps":[{"kind":"back"}]}`, `{"do":[{"kind":"back"}]}`} {
		if _, err := toolNamed(t, "batch").decode([]byte(arguments)); err == nil || !strings.Contains(err.Error(), "one step a line") {
			t.Errorf("%s: %v", arguments, err)
		}
	}
}

func TestAnyTextSurvivesDoubleQuotes(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		name, text := rapid.String().Draw(t, "name"), rapid.String().Draw(t, "text")
		steps, err := readDo(t, "select "+asJSON(name)+" "+asJSON(text)+" near="+asJSON(text))
		if err != nil || steps[0].Name != name || !slices.Equal(steps[0].Values, []string{text}) || steps[0].Near != text {
			t.Fatal(steps, err)
		}
	})
}

func TestAViewportLeadsToEmulate(t *testing.T) {
	for tool, arguments := range map[string]string{"open": `{"url":"a.test","viewport":"375x667"}`, "batch": `{"do":"set_viewport 375x667"}`, "plan": `{"do":"navigate a.test viewport=375x667"}`} {
		if _, err := toolNamed(t, tool).decode([]byte(arguments)); err == nil || !strings.Contains(err.Error(), "emulate 375x667") {
			t.Errorf("%s: %v", arguments, err)
		}
	}
}

func TestOnlyTheGroupDebugListsItsSteps(t *testing.T) {
	for group, want := range map[string]bool{Flows: false, Debug: true} {
		act, _ := Find(Select(Core(), []string{group}), "browser_act")
		for _, word := range []string{`"emulate"`, `"mock"`, `"clear"`, `"status"`} {
			if strings.Contains(string(act.Schema()), word) != want {
				t.Errorf("with %s, listing %s should be %t", group, word, want)
			}
		}
	}
}
