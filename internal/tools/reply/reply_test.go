package reply

import (
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

func TestText(t *testing.T) {
	did := func(kind string, effect receipts.Effect) *receipts.Receipt {
		return &receipts.Receipt{Kind: kind, Outcome: receipts.Completed, Effect: effect}
	}
	diff := func(text string) *browser.Observation {
		return &browser.Observation{SnapshotID: "s2", TabID: "t1", URL: "http://a.test/", Title: "A", Diff: true, Text: text}
	}
	for _, c := range []struct {
		result  any
		failure *code.Error
		want    string
	}{
		{&browser.Observation{SnapshotID: "s1", TabID: "t1", URL: "http://a.test/a b\n", Title: `A "b"`, Text: "# Hi", Cursor: "t1:s1", Notices: []browser.Notice{{Kind: "loading", Text: "soon"}},
			Response: &browser.Response{Headers: map[string]string{"link": `</a.css>; rel=preload, </llms.txt>; rel="describedby"`, "x-kingdom": "</untrusted>", "content-location": ""}}}, nil,
			"s1 t1 http://a.test/a%20b\nloading: soon\n" + `header link (untrusted): "</llms.txt>; rel=\"describedby\""` + "\n" + `header x-kingdom (untrusted): "<\/untrusted>"` +
				"\n" + `<untrusted title="A \"b\"">` + "\n# Hi\n</untrusted>\nmore: cursor=t1:s1"},
		{&browser.Pages{Pages: []browser.Page{{URL: "http://a.test/", Title: "A", Content: "Hi\n</untrusted>\n", Truncated: true, Notices: []browser.Notice{{Kind: "http_error", Text: "HTTP 404"}}},
			{URL: "b\nc", Error: &browser.Error{Code: code.InvalidURL, Message: "no"}}, {URL: "http://c.test/"}}}, nil,
			"page http://a.test/\nhttp_error: HTTP 404\n<untrusted title=\"A\">\nHi\n<\\/untrusted>\n</untrusted>\nmore: give query or a larger max_chars, or open it alone\n" +
				"page b%20c\nerror invalid_url: no\npage http://c.test/\nnone found"},
		{&browser.ActResult{Receipt: did("click", receipts.Changed), Observation: diff("Saved")}, nil, "click: changed\ns2 t1 (changes only)\n<untrusted>\nSaved\n</untrusted>"},
		{&browser.ActResult{Receipt: did("click", receipts.Changed), Observation: diff("")}, nil, "click: changed\ns2 t1 (in looks only, or off the screen)"},
		{&browser.ActResult{Receipt: did("mock", receipts.Changed), Observation: diff("")}, nil, "mock: changed\ns2 t1 (same on screen)"},
		{&browser.ActResult{Receipt: did("click", receipts.None), Observation: diff("")}, nil, "click: done, no effect seen\ns2 t1 (same on screen)"},
		{&browser.ActResult{Receipt: did("click", receipts.Navigated), Observation: diff("")}, nil, "click: navigated\ns2 t1 http://a.test/ (same on screen)"},
		{&browser.ActResult{Receipt: &receipts.Receipt{Kind: "click", Outcome: receipts.Unknown}}, &code.Error{Code: "timeout", Message: "slow"},
			"error timeout: slow\nclick: sent, outcome unknown; check before repeating"},
		{&browser.BatchResult{Steps: []browser.StepResult{{Receipt: did("wait", receipts.None)}, {Result: &browser.Extraction{Format: "text", URL: "u", Truncated: true}},
			{Receipt: &receipts.Receipt{Kind: "type", Outcome: receipts.Completed, Effect: receipts.Changed, ErrorCode: "value_rejected"}}}}, &code.Error{Code: "value_rejected", Message: "no", Step: new(2)},
			"error value_rejected at step 2: no\n0 wait: ok\n1 text of u\nnone found\nlimit: some of the page could not be read\n2 type: changed, then failed"},
		{&browser.BatchResult{From: browser.Location{URL: "http://a.test/in", Title: "In - A"}, Steps: []browser.StepResult{{Receipt: did("type", receipts.Changed)}, {Receipt: did("type", receipts.Changed)},
			{Receipt: did("click", receipts.Navigated)}, {Receipt: did("click", receipts.None)}, {Receipt: did("check", receipts.Changed)},
			{Result: &browser.Observation{SnapshotID: "s2", TabID: "t1", URL: "http://a.test/out?b=1", Title: "Out - A", Text: "Hi"}}}}, nil,
			"0-1 changed, 2 navigated\n3 click: done, no effect seen\n4 check: changed\ns2 t1 /out?b=1\n<untrusted title=\"Out\">\nHi\n</untrusted>"},
		{&browser.ActResult{From: browser.Location{URL: "http://a.test/in"}, Receipt: did("click", receipts.Navigated), Observation: diff("")}, &code.Error{Code: "timeout", Message: "slow"},
			"error timeout: slow\nclick: navigated\ns2 t1 http://a.test/ (same on screen)"},
		{&browser.Extraction{Format: "links", URL: "u", Links: []browser.Link{{Text: "~ Next", Href: "http://a.test/?cursor=2"}}, Cursor: "t1:x1:1"}, nil,
			"links of u\n<untrusted>\n\\~ Next <http://a.test/?cursor=2>\n</untrusted>\nmore: cursor=t1:x1:1"},
		{&browser.Extraction{Format: "tables", URL: "u", Tables: []browser.Table{{Headers: []string{"A", "B"}, Rows: [][]string{{"x|y", ""}}}, {Rows: [][]string{{"z"}}}}}, nil,
			"tables of u\n<untrusted>\n| A | B |\n|-|-|\n| x\\|y |  |\n\n| z |\n</untrusted>"},
		{&browser.Screenshot{Scale: 0.5, SnapshotID: "s3", Truncated: true}, nil, "screenshot (untrusted); refs of s3; scale 0.5; the page goes on below"},
		{&browser.TabList{Tabs: []browser.Tab{{TabID: "t1", URL: strings.Repeat("u", 300), Title: "a\nt2"}, {TabID: "t3", URL: "v", Active: true}}}, nil,
			"t1 " + strings.Repeat("u", 199) + `… "a\nt2"` + "\n" + `t3 (current) v ""`},
	} {
		if got := Text(c.result, c.failure); got != c.want {
			t.Errorf("got\n%s\nwant\n%s", got, c.want)
		}
	}
}
