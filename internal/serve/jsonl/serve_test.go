package jsonl

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lines"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
)

var parseCases = []struct{ line, id, says string }{
	{`{"id":1.0,"method":"browser_tabs","version":null}`, `1.0`, ""},
	{`{"params":{},"method":"browser_tabs","version":"leanbrowser-jsonl/1","id":""}`, `""`, ""},
	{`{"id":1,"method":"browser_act","params":{"text":"hunter2}`, `1`, "invalid_json: the line is not JSON (at byte"},
	{`{"id":1,"method":"browser_tabs"}{"id":2}`, `1`, "invalid_json"},
	{"{\"id\":1,\"method\":\"browser_act\",\"params\":{\"text\":\"caf\xe9\"}}", `1`, "invalid_json: the line is not UTF-8"},
	{`null`, ``, "invalid_request: a request is an object"},
	{`"hunter2"`, ``, "invalid_request: a request is an object"},
	{`{"method":"browser_tabs"}`, ``, "invalid_request: id must be"},
	{`{"id":{},"method":"browser_tabs"}`, ``, "invalid_request: id must be"},
	{`{"id":1,"method":7}`, `1`, "invalid_request: method must be"},
	{`{"id":1,"method":"browser_open","url":"hunter2"}`, `1`, `invalid_request: unknown key "url"`},
	{`{"id":1,"method":"browser_tabs","version":1}`, `1`, "unsupported_version"},
	{`{"id":1,"method":"browser_tab"}`, `1`, "method_not_found: there is no tool \"browser_tab\"; the nearest is browser_tabs"},
}

func TestParse(t *testing.T) {
	for _, c := range parseCases {
		r, failure := parse(lines.Line{Text: []byte(c.line)}, tools.Core())
		says := ""
		if failure != nil {
			says = failure.Error()
		}
		if string(r.id) != c.id || !strings.HasPrefix(says, c.says) || (says == "") != (c.says == "") || strings.Contains(says, "hunter2") {
			t.Errorf("%s: got the id %s and %q", c.line, r.id, says)
		}
	}
}

// idle returns a browser, and the tools that never start its Chrome.
func idle(t testing.TB) (*browser.Browser, []tools.Tool) {
	b, err := browser.Launch(t.Context(), browser.Options{Home: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { b.Close() })
	return b, slices.DeleteFunc(tools.Core(), func(tool tools.Tool) bool { return tool.OpenWorld })
}

func TestServeEndsWhenNobodyReads(t *testing.T) {
	b, table := idle(t)
	reader, writer := io.Pipe()
	reader.Close()
	if err := Serve(t.Context(), b, table, strings.NewReader("{}\n{}\n"), writer); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func FuzzServe(f *testing.F) {
	for _, c := range parseCases {
		f.Add([]byte(c.line))
	}
	f.Add([]byte("\ufeff" + `{"id":"a","method":"browser_plan","params":{"steps":[{"kind":"back"}]}}` + "\r\n\r\n" + `{"id":2,"method":"browser_close"}`))
	f.Add([]byte("\xff\xfe{\x00}\x00\n\x00"))
	f.Add([]byte("{\"id\":\"\xff\"}"))
	b, table := idle(f)
	f.Fuzz(func(t *testing.T, input []byte) {
		var out bytes.Buffer
		if err := Serve(t.Context(), b, table, bytes.NewReader(input), &out); err != nil {
			t.Fatal(err)
		}
		for range lines.Read(t.Context(), bytes.NewReader(input)) {
			line, _ := out.ReadBytes('\n')
			var r reply
			if err := json.Unmarshal(line, &r); err != nil || !utf8.Valid(line) || r.Version != Version || r.Result == nil || r.OK != (r.Error == nil) || (!r.OK && r.Error.Code == "internal_error") {
				t.Fatalf("the reply %q: %v", line, err)
			}
		}
		if out.Len() > 0 {
			t.Fatalf("more replies than lines: %s", &out)
		}
	})
}
