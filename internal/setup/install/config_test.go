package install

import (
	"encoding/json"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

var (
	jsonHost = host{syntax: jsonSyntax("mcpServers")}
	tomlHost = host{syntax: tomlSyntax{}}
	short    = []field{{"command", "/bin/lb"}, {"args", []string{"mcp", "-x"}}}
)

type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

func parsed(t fataler, h host, text string) *config {
	t.Helper()
	c := &config{host: h, raw: []byte(text), newline: "\n"}
	if err := c.parse(); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return c
}

func with(t fataler, h host, text string, fields []field) string {
	t.Helper()
	edited, err := parsed(t, h, text).with(fields)
	if err != nil {
		t.Fatalf("adding: %v in:\n%s", err, text)
	}
	return string(edited)
}

func without(t fataler, h host, text string, tidy bool) string {
	t.Helper()
	edited, err := parsed(t, h, text).without(tidy)
	if err != nil {
		t.Fatalf("removing: %v in:\n%s", err, text)
	}
	return string(edited)
}

// savedAs gives the ways in which editors save one text.
var savedAs = map[string]func(string) string{
	"plain":         func(text string) string { return text },
	"BOM":           func(text string) string { return bom + text },
	"CRLF":          func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	"no last break": func(text string) string { return strings.TrimSuffix(text, "\n") },
}

func TestAddingAndRemovingLeaveEveryOtherByte(t *testing.T) {
	const table = "[mcp_servers.leanbrowser]\ncommand = \"/bin/lb\"\nargs = [\"mcp\", \"-x\"]\n"
	for _, c := range []struct {
		name          string
		host          host
		before, after string
	}{
		{"empty object", jsonHost, "{}\n", `{
  "mcpServers": {
    "leanbrowser": {
      "command": "/bin/lb",
      "args": ["mcp", "-x"]
    }
  }
}
`},
		{"tabs, comments and a big number", jsonHost, `// mine
{
	"n": 12345678901234567890.10, /* why */
	"mcpServers": {
		"a": {"command": "x"} // about a
	}
}
// the end
`, `// mine
{
	"n": 12345678901234567890.10, /* why */
	"mcpServers": {
		"a": {"command": "x"}, // about a
		"leanbrowser": {
			"command": "/bin/lb",
			"args": ["mcp", "-x"]
		}
	}
}
// the end
`},
		{"trailing commas", jsonHost, `{
    "mcpServers": {
        "a": {},
        // "b": {},
    },
}
`, `{
    "mcpServers": {
        "a": {},
        // "b": {},
        "leanbrowser": {
            "command": "/bin/lb",
            "args": ["mcp", "-x"]
        },
    },
}
`},
		{"one line", jsonHost, `{"mcpServers":{"a":{}}}` + "\n", `{"mcpServers":{"a":{},"leanbrowser": {"command": "/bin/lb","args": ["mcp", "-x"]}}}` + "\n"},
		{"the later of two sections", jsonHost, `{"mcpServers":{"a":{}},"mcpServers":{}}` + "\n",
			`{"mcpServers":{"a":{}},"mcpServers":{"leanbrowser": {"command": "/bin/lb","args": ["mcp", "-x"]}}}` + "\n"},
		{"other tables", tomlHost, "model = 'o' # mine\nx = nan\n\n[mcp_servers.leanbrowser2]\ncommand = 'x'\n# the end\n",
			"model = 'o' # mine\nx = nan\n\n[mcp_servers.leanbrowser2]\ncommand = 'x'\n# the end\n\n" + table},
		{"our header in a string", tomlHost, "note = '''\n[mcp_servers.leanbrowser]\n'''\n", "note = '''\n[mcp_servers.leanbrowser]\n'''\n\n" + table},
		{"dotted keys", tomlHost, "mcp_servers.a.command = 'x'\n", "mcp_servers.a.command = 'x'\n\n" + table},
		{"inline entries", tomlHost, "[mcp_servers]\na = { command = 'x' }\n", "[mcp_servers]\na = { command = 'x' }\n\n" + table},
		{"an inline section", tomlHost, "mcp_servers = { a = { command = 'x' } }\n",
			`mcp_servers = { leanbrowser.command = "/bin/lb", leanbrowser.args = ["mcp", "-x"], a = { command = 'x' } }` + "\n"},
	} {
		for form, save := range savedAs {
			before, after := save(c.before), save(c.after)
			if got := with(t, c.host, before, short); got != after {
				t.Errorf("%s, %s: added:\n%q\nwant:\n%q", c.name, form, got, after)
			}
			if got := without(t, c.host, after, parsed(t, c.host, before).servers() == nil); got != before {
				t.Errorf("%s, %s: removed:\n%q\nwant:\n%q", c.name, form, got, before)
			}
		}
	}
}

func TestAnEntryIsChangedInPlace(t *testing.T) {
	for _, c := range []struct {
		host                   host
		before, after, removed string
	}{
		{jsonHost, `{"mcpServers": {/* ours */ "leanbrowser": {"command": "old", "env": {"A": "1"}}, "z": {}}}`,
			`{"mcpServers": {/* ours */ "leanbrowser": {"command": "/bin/lb", "env": {"A": "1"},"args": ["mcp", "-x"]}, "z": {}}}`,
			`{"mcpServers": {/* ours */ "z": {}}}`},
		{jsonHost, `{"mcpServers": null}`, `{"mcpServers": {"leanbrowser": {"command": "/bin/lb","args": ["mcp", "-x"]}}}`, `{"mcpServers": {}}`},
		{tomlHost, "[ mcp_servers . \"leanbrowser\" ]\nargs = [\n 'old',\n] # why\n[mcp_servers.leanbrowser.env]\nA = '1'\n\n# about z\n[z]\n",
			"[ mcp_servers . \"leanbrowser\" ]\nargs = [\"mcp\", \"-x\"] # why\ncommand = \"/bin/lb\"\n[mcp_servers.leanbrowser.env]\nA = '1'\n\n# about z\n[z]\n",
			"\n# about z\n[z]\n"},
		{tomlHost, "[mcp_servers]\nleanbrowser = {command = 'old'}\na.command = 'x'\n",
			"[mcp_servers]\nleanbrowser = {command = \"/bin/lb\", args = [\"mcp\", \"-x\"]}\na.command = 'x'\n", "[mcp_servers]\na.command = 'x'\n"},
		{tomlHost, "[mcp_servers]\nleanbrowser.command = 'old'\n",
			"[mcp_servers]\nleanbrowser.command = \"/bin/lb\"\nleanbrowser.args = [\"mcp\", \"-x\"]\n", "[mcp_servers]\n"},
		{tomlHost, "mcp_servers = {}\n", "mcp_servers = { leanbrowser.command = \"/bin/lb\", leanbrowser.args = [\"mcp\", \"-x\"]}\n", "mcp_servers = {}\n"},
	} {
		if got := with(t, c.host, c.before, short); got != c.after {
			t.Errorf("changed:\n%q\nwant:\n%q", got, c.after)
		}
		if got := without(t, c.host, c.after, false); got != c.removed {
			t.Errorf("removed:\n%q\nwant:\n%q", got, c.removed)
		}
	}
}

func TestBlankAndUTF16ConfigsBecomeUsable(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("{\"é\": 1}\r\n")
	for _, text := range []string{"", " \n", bom, wide, "{\r}\r"} {
		edited := with(t, jsonHost, text, short)
		var got struct {
			MCPServers map[string]struct{ Command string }
		}
		if err := json.Unmarshal([]byte(strings.TrimPrefix(edited, bom)), &got); err != nil || got.MCPServers[serverName].Command != "/bin/lb" {
			t.Errorf("%q became %q (%v)", text, edited, err)
		}
	}
	if edited := with(t, jsonHost, "// later", short); !strings.HasPrefix(edited, "// later\n{") {
		t.Errorf("a lone comment became %q", edited)
	}
}

func TestAMistakeIsPlacedAndNotQuoted(t *testing.T) {
	for _, c := range []struct {
		host       host
		text, want string
	}{
		{jsonHost, "{\n\"a\": 1\n\"b\": 2}", "line 3, column 1"},
		{jsonHost, "{\r\n\"key\": sk-SECRET}", "line 2, column 8: not a JSON value"},
		{jsonHost, "{\n\n\"path\": \"C:\\SECRET\"}", "line 3, column 9: a string is not closed, or holds a \\"},
		{jsonHost, "\n[]", "line 2: the config must be an object"},
		{jsonHost, "null", "line 1: the config must be an object"},
		{jsonHost, "{\n\"mcpServers\": []}", "line 2: mcpServers must be an object"},
		{jsonHost, "{\"mcpServers\": {\n\n\"leanbrowser\": 1}}", "line 3: leanbrowser must be an object"},
		{jsonHost, "{\n// caf\xe9\n}", "line 2 is not UTF-8"},
		{tomlHost, "a = 1\nb = SECRET\n", "line 2"},
		{tomlHost, "[a]\n\n[a]\n", "line 3"},
		{tomlHost, "a = 1\na = 2\n", "line 2"},
		{tomlHost, "a = 1\n[[mcp_servers]]\n", "line 2: mcp_servers must be a table"},
	} {
		err := (&config{host: c.host, raw: []byte(c.text), newline: "\n"}).parse()
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%q: got %v, want %q", c.text, err, c.want)
		}
	}
}

func TestAnyArgumentStaysText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		args := rapid.SliceOfN(rapid.OneOf(rapid.String(), rapid.StringMatching(`[\\"'\n\x7f#\]]+`)), 1, 30).Draw(t, "args")
		for _, h := range []host{jsonHost, tomlHost} {
			if got := parsed(t, h, with(t, h, "", []field{{"args", args}})).entry().args(); canonical(got) != canonical(args) {
				t.Fatalf("got %q", got)
			}
		}
	})
}

func TestCommentsSurviveWhereverTheyStand(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var text string
		for _, token := range strings.Fields(rapid.SampledFrom([]string{
			`{ }`, `{ "a" : 1 }`, `{ "mcpServers" : { } , }`, `{ "mcpServers" : { "a" : 1 , } }`, `{ "mcpServers" : { "a" : 1 } , "z" : 2 }`,
		}).Draw(t, "tokens")) {
			text += token + rapid.SampledFrom([]string{"", " ", "\n  ", " // note\n", "/* note */", "\r\n\t// note\r\n\r\n"}).Draw(t, "gap")
		}
		added := with(t, jsonHost, text, short)
		for _, edited := range []string{added, without(t, jsonHost, added, true)} {
			if strings.Count(edited, "note") != strings.Count(text, "note") || (json.Valid([]byte(text)) && !json.Valid([]byte(edited))) {
				t.Fatalf("%q became %q", text, edited)
			}
		}
	})
}
