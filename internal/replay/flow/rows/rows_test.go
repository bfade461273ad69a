package rows

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestCSVsAsPeopleSaveThem(t *testing.T) {
	const clean = "[a|1,5] [b|]"
	for text, want := range map[string]string{
		"title,unit_price\na,\"1,5\"\nb,":                        clean,
		"\uFEFFTITLE;Unit Price\r\n\r\na;1,5\r\n;\r\nb;\r\n\r\n": clean,
		"sep=;\ntitle;unit-price;;\na;1,5;;\nb;;;\n":             clean,
		"Prices, \"new\n\nunitPrice\tx\ttitle\n1,5\t\ta\n\t\tb":  clean,
		"title, unit_price\r a , \"1,5\"\rtitle,unit_price\rb, ": clean,
		"\xff\xfet\x00i\x00t\x00l\x00e\x00\n\x00\xe9\x00":        "[é|]",
		"title\nHello, world; again\n\" x \"":                    "[Hello, world; again|] [ x |]",
		"title\n#title\nti tle":                                  "[#title|] [ti tle|]",
		"title,unit_price\n#title,unit price!":                   "[#title|unit price!]",
		"title\na\nTitle":                                        "line 3: this repeats the header",
		"title_\na\nTitle":                                       "[a|] [Title|]",
		"title,\na,\n":                                           "[a|]",
		"title;unit_price\n5\" nail;\"a\"\"\"\n\"two\nlines\";2": "[5\" nail|a\"] [two\nlines|2]",
		"title,unit_price\na,1\n\"b,2\nc,3":                      "line 3: a quoted cell is not closed",
		"title,unit_price\na,1,5":                                "line 2: the row has more cells",
		"title,unit_price\n\na":                                  "line 3: the row has no cell for unit_price",
		"title,note\n,total":                                     "line 2: the row has no value for title",
		"titel,unit_price\na,1":                                  `line 1: the column "titel" is no var of the flow; did you mean title?`,
		"title,unit_price\n,$\na,1":                              "line 2: this looks like a row of units",
		"title,unit_price\na,1\nTotal:,1":                        "line 3: this looks like a row of totals",
		"title,Title\na,b":                                       "line 1: two columns are named title",
		"a,1\nb,2":                                               "line 1: no header names a var",
		"":                                                       "line 1: no header names a var",
		"title\n":                                                "line 1: there are no rows",
		"title\ncaf\xe9":                                         "line 2 is not UTF-8",
		"PK\x03\x04":                                             "this is a workbook",
		"title\n" + strings.Repeat("a\n", maxRows+1):             "line 10002: a CSV may have 10000 rows",
	} {
		table, err := Parse([]byte(text), []string{"title", "unit_price"})
		if err != nil {
			if !strings.HasPrefix(err.Error(), want) {
				t.Errorf("%.60q: got %v, want %q", text, err, want)
			}
			continue
		}
		var got []string
		for _, row := range table.Rows {
			got = append(got, fmt.Sprintf("[%s|%s]", row.Values["title"], row.Values["unit_price"]))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%.60q: got %.100q, want %q", text, got, want)
		}
	}
}

func TestRowsAreKnownByTheirValues(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rows.json")
	// match takes rows as "id,note" or "id,note,tag".
	match := func(key string, rows ...string) (*Ledger, []*Entry) {
		marks, err := Open(path, false)
		if err != nil {
			t.Fatal(err)
		}
		var all []map[string]string
		for _, row := range rows {
			values := map[string]string{}
			for i, cell := range strings.Split(row, ",") {
				values[[]string{"id", "note", "tag"}[i]] = cell
			}
			all = append(all, values)
		}
		return marks, marks.Match(all, strings.Fields(key))
	}
	marks, entries := match("id note", "1,a", "2,b", "1,a")
	for i, status := range []string{"passed", "unknown"} {
		if err := marks.Begin(entries[i], status); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ key, rows, want string }{
		{"id note", "3,c 2,b 1,a 1,a", ",unknown,passed,,"},
		{"id note", "2,edited", ","},
		{"id", "2,edited", "unknown,"},
		{"id note tag", "2,b,new 1,a,new", "unknown,passed,"},
		{"id", "2 1", "unknown,passed,"},
	} {
		_, entries := match(c.key, strings.Fields(c.rows)...)
		got := ""
		for _, entry := range entries {
			got += entry.Status + ","
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
