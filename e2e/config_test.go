package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type shownSetting struct{ Name, Value, Source, Variable string }

func (s *sandbox) settings(args ...string) map[string]shownSetting {
	s.t.Helper()
	var shown struct{ Settings []shownSetting }
	check(s.t, json.Unmarshal([]byte(s.must("", append([]string{"config", "show", "--json"}, args...)...).stdout), &shown))
	settings := map[string]shownSetting{}
	for _, setting := range shown.Settings {
		settings[setting.Name] = setting
	}
	return settings
}

func TestSettingsComeFromDefaultsThenFileThenVariablesThenFlags(t *testing.T) {
	t.Parallel()
	box := newSandbox(t)
	for _, name := range []string{"config.json", ".env", ".leanbrowser/config.json", "~/.leanbrowser/config.json"} {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(box.work, name)), 0o700))
		check(t, os.WriteFile(filepath.Join(box.work, name), []byte(`{"schema":"leanbrowser-config/1","authority":"sovereign"}`), 0o600))
	}
	want := func(box *sandbox, value, source string, args ...string) {
		t.Helper()
		if got := box.settings(args...)["authority"]; got.Value != value || got.Source != source {
			t.Errorf("got %+v, want %s from %s", got, value, source)
		}
		parseMessage(t, box.must(request(1, "browser_capabilities", nil), append([]string{"jsonl"}, args...)...).stdout).want(t, "result.authority", value)
	}
	want(box, "public", "default")
	want(box.with("LEANBROWSER_HOME="), "public", "default")
	box.with("LEANBROWSER_HOME=", "HOME=").refuses(1, "no home folder", "", "config", "show")
	box.must("", "config", "set", "authority", "local")
	want(box, "local", "config")
	want(box.with("LEANBROWSER_AUTHORITY=sovereign"), "sovereign", "variable")
	want(box.with("LEANBROWSER_AUTHORITY=sovereign"), "public", "flag", "--authority", "public")

	for _, args := range []string{"deny a.test b.test,c.test", "NO_GUARDS yes", "download-dir out", "proxy http://ada:hunter22@127.0.0.1:81"} {
		wantNoText(t, box.must("", append([]string{"config", "set"}, strings.Fields(args)...)...).String(), "hunter22")
	}
	parseMessage(t, parseMessage(t, box.must(toolCall(1, "browser_capabilities", nil)).stdout).text()).
		want(t, "deny", `["a.test","b.test","c.test"]`, "guards", "false", "download_dir", filepath.Join(box.work, "out"))
	wantText(t, box.must("", "config", "set", "deny", "a.test,c.test").stderr, "b.test is no longer in it")
	shown := box.must("", "config", "show").stdout
	wantText(t, shown, "http://127.0.0.1:81", filepath.Join(box.state, "config.json"))
	wantNoText(t, shown, "hunter22")
	box.must("", "config", "unset", "authority")
	want(box, "public", "default")
}

func TestABadSettingIsNotIgnored(t *testing.T) {
	t.Parallel()
	box := newSandbox(t)
	path := filepath.Join(box.state, "config.json")
	check(t, os.MkdirAll(box.state, 0o700))
	check(t, os.WriteFile(path, []byte("\uFEFF{\r\n\"schema\": \"leanbrowser-config/1\",\r\n\"denny\": [\"a.test\"], \"headed\": false,\r\n// just the shop\r\n\"only\": \"b.test\",\r\n}\r\n"), 0o600))
	wantText(t, box.refuses(1, "nearest is deny", "", "mcp").stderr, path)
	box.must("", "help")
	box.must("", "config", "unset", "denny")
	wantText(t, string(must(os.ReadFile(path)).in(t)), "// just the shop")
	if only := box.settings()["only"]; only.Value != "b.test" {
		t.Errorf("got %+v", only)
	}
}
