package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEachFailureIsOneJSONDocument(t *testing.T) {
	t.Parallel()
	url, host := readerSite(t, func(*http.Request) (int, string) { return 404, "" })
	box, unusable := newSandbox(t, "LEANBROWSER_DENY="+host), newSandbox(t)
	for _, path := range []string{
		filepath.Join(box.state, "sites", "bad.json"), filepath.Join(box.state, "secrets", "bad.json"), filepath.Join(box.home, ".cursor", "mcp.json"),
		filepath.Join(unusable.state, "config.json"),
	} {
		check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(t, os.WriteFile(path, []byte("{damaged"), 0o600))
	}
	wantFailure := func(s *sandbox, line, code, says string) message {
		t.Helper()
		end := s.run("", strings.Fields(line)...)
		documents := parseMessages(t, end.stdout)
		if end.code != 1 || len(documents) != 1 {
			t.Fatalf("%s: %v", line, end)
		}
		got := documents[0]
		if text := got.at("error.message"); got.at("error.code") != code || !strings.Contains(text, says) || strings.Contains(text, code+": ") || !strings.Contains(end.stderr, text) {
			t.Errorf("%s: want %s and %q: %v", line, code, says, end)
		}
		return got
	}
	judged := " --judge-url " + url + " --deny a.test"
	for _, c := range []struct{ line, code, says, keeps string }{
		{"observe " + url, "network_blocked", "--deny", ""},
		{"extract " + url, "network_blocked", "--deny", ""},
		{"extract " + url + ` --example {"a":"b"}`, "network_blocked", "--deny", ""},
		{"audit " + url, "network_blocked", "--deny", ""},
		{"search tea --searxng-url " + url, "network_blocked", "--deny", ""},
		{"read absent", "not_found", "no reader", ""},
		{"reader show absent", "not_found", "no reader", ""},
		{"run --goal Go --url " + url, "no_judge", "--judge-url", ""},
		{"run --goal Go --url " + url + judged, "network_blocked", "--allow", "status"},
		{"check It --url " + url + judged, "network_blocked", "--allow", ""},
		{"judge Billing? --state twice" + judged, "judge_failed", "404", ""},
		{"pick Which? a b", "no_judge", "--judge-url", ""},
		{"site show absent", "not_found", "no site", ""},
		{"site list", "internal_error", "bad.json", "sites"},
		{"secret list", "internal_error", "bad.json", "secrets"},
		{"install cursor", "internal_error", "mcp.json", "changes"},
		{"doctor --executable none", "check_failed", "a check failed", "checks"},
		{"measure --dir absent", "not_found", "does not exist", ""},
	} {
		if got := wantFailure(box, c.line+" --json", c.code, c.says); c.keeps != "" && got[c.keeps] == nil {
			t.Errorf("%s has lost its %s: %v", c.line, c.keeps, got)
		}
	}
	wantFailure(box.with("LEANBROWSER_JSON=true"), "read absent", "not_found", "no reader")
	wantFailure(unusable.with("LEANBROWSER_JSON=true"), "stats", "internal_error", "config.json")

	// A config file that cannot be read stops any command, so this reaches those that are yet to come.
	for command := range box.commands() {
		if strings.Contains(box.must("", append([]string{"help"}, strings.Fields(command)...)...).stdout, "\n  --json ") {
			wantFailure(unusable, command+" --json", "internal_error", "config.json")
		}
	}
}
