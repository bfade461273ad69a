package reader

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
	"github.com/leanbrowser/leanbrowser-mcp/internal/reader/records"
)

type values = map[string]string

func TestTemplateOf(t *testing.T) {
	for _, c := range []struct {
		address string
		params  values
		// want is the template, or a part of the error.
		want     string
		defaults values
	}{
		{"https://a.test/", nil, "https://a.test/", values{}},
		{"https://a.test/s?q=blue+mug&tag[]=a&tag[]=b&bare&e=", nil, "https://a.test/s?q=${q}&tag[]=${tag}&tag[]=${tag_2}&bare&e=${e}", values{"q": "blue mug", "tag": "a", "tag_2": "b", "e": ""}},
		{"https://a.test/ada/demo/issues?who=ada", values{"owner": "ada"}, "https://a.test/${owner}/demo/issues?who=${owner}", values{"owner": "ada"}},
		{"https://a.test/2024/?page=2024", values{"page": "2024"}, "https://a.test/2024/?page=${page}", values{"page": "2024"}},
		{"https://a.test/list-2024-05.html", values{"year": "2024", "month": "05"}, "https://a.test/list-${year}-${month}.html", values{"year": "2024", "month": "05"}},
		{"https://a.test/caf%C3%A9", values{"shop": "café"}, "https://a.test/${shop}", values{"shop": "café"}},
		{"https://a.test/#/tag/red?sort=new", values{"tag": "red"}, "https://a.test/#/tag/${tag}?sort=${sort}", values{"tag": "red", "sort": "new"}},
		{"https://a.test/#a=1&token=…", nil, "https://a.test/#a=${a}&token=${token}", values{"a": "1"}},
		{"https://a.test/?key=…&…&q=•••", nil, "https://a.test/?key=${key}&${token}&q=${q}", values{}},
		{"https://a.test/hunter2/", values{"password": "hunter2"}, "https://a.test/${password}/", values{}},
		{"https://a.test/${x}", nil, "https://a.test/$%7Bx}", values{}},
		{"https://shop.test/x", values{"host": "shop"}, "is not one part of this page's path", nil},
		{"https://a.test/x", values{"a b": "x"}, "cannot name a parameter", nil},
		{"https://a.test/•••/x", nil, "holds a secret", nil},
		{"about:blank", nil, "no address", nil},
	} {
		got, err := templateOf(c.address, c.params)
		if c.defaults == nil {
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s: %v, %v", c.address, got, err)
			}
		} else if err != nil || got.URL != c.want || !reflect.DeepEqual(got.Params, c.defaults) {
			t.Errorf("%s: %v, %v", c.address, got, err)
		}
	}
}

func TestExpandKeepsEachValueInItsPlace(t *testing.T) {
	template := Template{"https://a.test/${p}/x?q=${q}&k=${k}#/${p}", values{"p": "a", "q": "b c"}}
	for _, c := range []struct {
		given values
		want  string
	}{
		{values{"k": ""}, "https://a.test/a/x?q=b%20c&k=#/a"},
		{values{"k": "${q}&x=#+", "p": `/\b.test/?#`}, "https://a.test/%2F%5Cb.test%2F%3F%23/x?q=b%20c&k=%24%7Bq%7D%26x%3D%23%2B#/%2F%5Cb.test%2F%3F%23"},
		{values{"k": "", "p": "%2e%2e"}, "https://a.test/%252e%252e/x?q=b%20c&k=#/%252e%252e"},
		{values{"k": "", "p": ".."}, "invalid_params: p is a part of the path, so it cannot be empty, . or .."},
		{values{"k": "", "p": ""}, "invalid_params: p is a part of the path, so it cannot be empty, . or .."},
		{nil, "invalid_params: this reader needs the parameter k, whose value was not stored"},
		{values{"z": "1"}, `invalid_params: this reader has no parameter "z"; it has p, q, k`},
	} {
		got, err := template.expand(c.given)
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%v: %s", c.given, got)
		}
	}
}

func TestCSVKeepsTextAsText(t *testing.T) {
	result := Result{Fields: []string{"=name"}}
	want := "'=name\n"
	for _, c := range []struct {
		value any
		cell  string
	}{
		{"=1+1", "'=1+1"}, {"+47 555", "'+47 555"}, {"-2+3", "'-2+3"}, {"@SUM(A1)", "'@SUM(A1)"}, {"＝1", "'＝1"}, {"a;=1", "a;'=1"}, {[]any{"=a", "b"}, `"'=a, b"`},
		{json.Number("-12.50"), "-12.50"}, {json.Number("-1e-7"), "-1e-7"}, {"-3.5", "-3.5"}, {"a-b = c", "a-b = c"}, {`say "a, b"`, `"say ""a, b"""`}, {true, "true"},
	} {
		result.Records, want = append(result.Records, ordered.Object{{Name: "=name", Value: c.value}}), want+c.cell+"\n"
	}
	var got strings.Builder
	if err := result.WriteCSV(&got); err != nil || got.String() != want {
		t.Errorf("%v\n%s", err, &got)
	}
}

func TestOverlap(t *testing.T) {
	rows := func(text string) (rows []ordered.Object) {
		for row := range strings.FieldsSeq(text) {
			rows = append(rows, ordered.Object{{Name: "a", Value: row[:1]}, {Name: "b", Value: row[1:]}})
		}
		return rows
	}
	for _, c := range []struct {
		before, after string
		want          int
	}{
		{"a1 b1", "c1 d1", 0},
		{"a1 b1", "a1 b1 c1", 2},
		{"a1 b1", "a2 b2 c1", 2},    // an age has ticked
		{"a1 b1", "a1 c1 d1", 0},    // a pinned row
		{"a1 b2", "c1 d2", 0},       // rows are numbered on each page
		{"a1 b1 c1", "b1 c1 d1", 2}, // the first rows are dropped
		{"a1 b1", "b1 c1", 0},
		{"a1 b1 b1", "b1 b1 c1", 0},
	} {
		if got := overlap(rows(c.before), rows(c.after)); got != c.want {
			t.Errorf("%s, then %s: %d", c.before, c.after, got)
		}
	}
}

const samplePage = `<ul><li class="item"><b>Cup</b> <span class="price">$2.00</span> <small>#4 by cy</small></li></ul>`

func TestFormatVersion1(t *testing.T) {
	readers := Store{filepath.Join("..", "..", "testdata", "formats")}
	saved, err := readers.load("reader-1")
	if err != nil {
		t.Fatal(err)
	}
	page, _ := records.Parse("", "Shop", samplePage, nil)
	reading := saved.Recipe.Apply(page)
	got, _ := json.Marshal(reading.Records)
	if err := saved.Profile.Validate(page, &saved.Recipe, reading, false); err != nil || string(got) != `[{"title":"Cup","price":2.00,"by":"cy"}]` {
		t.Errorf("%s, %v", got, err)
	}
	slices.Reverse(saved.Profile.Examples[0])
	if err := saved.check(); err != nil {
		t.Errorf("with an example's keys in another order: %v", err)
	}
	// Nothing in it is lost when it is written again.
	copied := StoreIn(t.TempDir())
	if _, err := copied.save("copy", saved); err != nil {
		t.Fatal(err)
	}
	before, _ := os.ReadFile(filepath.Join(readers.dir, "reader-1.json"))
	if after, _ := os.ReadFile(filepath.Join(copied.dir, "copy.json")); string(after) != string(before) {
		t.Errorf("written again:\n%s", after)
	}
}

func TestADamagedReaderIsRefusedAndKept(t *testing.T) {
	sample, _ := os.ReadFile("../../testdata/formats/reader-1.json")
	readers := Store{t.TempDir()}
	for _, c := range []struct{ old, with, want string }{
		{"reader/1", "reader/2", "newer"},
		{`"recipe": {`, `"recipe": `, "not valid JSON"},
		{`"recipe"`, `"other"`, "its recipe needs"},
		{`"pattern": "`, `"pattern": "(`, "no regular expression"},
		{`"name": "title"`, `"name": "heading"`, "must have the recipe's fields"},
		{"shop.test", "${readers}.test", "no parameter may stand"},
	} {
		path, text := filepath.Join(readers.dir, "r.json"), strings.Replace(string(sample), c.old, c.with, 1)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := readers.load("r"); code.Of(err) != code.ReaderBroken || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v", c.with, err)
		}
		_, err := readers.save("r", &savedReader{})
		if kept, _ := os.ReadFile(path); err == nil || string(kept) != text {
			t.Errorf("%s was overwritten", c.with)
		}
	}
	if _, err := readers.load("../r"); code.Of(err) != "invalid_params" {
		t.Error(err)
	}
}

func TestACursorGoesOnWhereTimeRanOut(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n, _ := strconv.Atoi(r.URL.Query().Get("n"))
		fmt.Fprintf(w, `<!doctype html><ul><li>a%d<li>%s</ul><a href="?n=%d">Next</a>`, n, strings.Repeat("b", 1+300*n), n+1)
	}))
	defer server.Close()
	b, err := browser.Launch(t.Context(), browser.Options{Allow: []string{server.Listener.Addr().String()}, Home: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	if _, err := b.Open(t.Context(), browser.OpenRequest{URL: server.URL}); err != nil {
		t.Fatal(err)
	}
	s := New(StoreIn(t.TempDir()))
	s.pagingTime = 0
	first, err := s.answer(t.Context(), b, Request{Example: ordered.Object{{Name: "t", Value: "a0"}}, Next: "Next", MaxPages: 2})
	if err != nil || first.Table() != "t\na0\nb\n" || first.Stopped != stopTime || !first.MorePages {
		t.Fatalf("%+v, %v", first, err)
	}
	s.pagingTime = defaultPagingTime
	second, err := s.answer(t.Context(), b, Request{ExtractRequest: browser.ExtractRequest{Cursor: first.Cursor, MaxChars: 200}})
	if err != nil || second.Table() != "t\na1\n" || second.Stopped != stopMaxPages || len(second.Receipts) != 1 {
		t.Fatalf("%+v, %v", second, err)
	}
	// A row that is larger than a reply is shortened, and that is said.
	third, err := s.answer(t.Context(), b, Request{ExtractRequest: browser.ExtractRequest{Cursor: second.Cursor, MaxChars: 200}})
	if err != nil || len(third.Table()) > 200 || !third.Truncated || third.Cursor != "" || !strings.Contains(third.Notices[0].Text, "shortened") {
		t.Fatalf("%+v, %v", third, err)
	}
}
