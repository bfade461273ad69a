package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

func TestNoSlipInTheSettingsWidensThePolicy(t *testing.T) {
	t.Parallel()
	box := newSandbox(t)
	box.refuses(2, "--only is empty", "", "jsonl", "--only", "")
	for name, value := range map[string]string{"only": "shop.test", "deny": "a.test", "proxy": "http://127.0.0.1:81"} {
		box.must("", "config", "set", name, value)
		box.refuses(2, "--"+name+" is empty", "", "jsonl", "--"+name+"=")
		box.refuses(2, "config unset "+name, "", "config", "set", name, "")
	}
	for _, blank := range []string{" ", ",", ", ,"} {
		box.refuses(2, "--only", "", "jsonl", "--only", blank)
		box.refuses(2, "--deny", "", "jsonl", "--deny", blank)
		box.with("LEANBROWSER_ONLY="+blank).refuses(2, "--only", "", "jsonl")
	}
	box.refuses(2, "--only is empty", "", "install", "cursor", "--", "--only", "")
	reply := box.with("LEANBROWSER_ONLY=", "LEANBROWSER_DENY=").must(request(1, "browser_capabilities", nil), "jsonl")
	parseMessage(t, reply.stdout).want(t, "result.only", `["shop.test"]`, "result.deny", `["a.test"]`)

	for text, says := range map[string]string{
		`{"deny": ["a.test"], "deny": ["b.test"]}`: "twice",
		`{"deny": ["a.test"], "d\u0065ny": null}`:  "twice",
		`{"deny": ["a.test"], "DENY": []}`:         "twice",
		`{"only": []}`:                             "--only is empty",
		`{"only": ""}`:                             "--only is empty",
		`{"only": null}`:                           "--only is empty",
	} {
		check(t, os.WriteFile(filepath.Join(box.state, "config.json"), []byte(text), 0o600))
		box.refuses(1, says, "", "jsonl")
		if says == "twice" {
			box.refuses(1, says, "", "config", "set", "headed", "false")
		} else {
			box.must("", "config", "unset", "only")
			box.must("", "jsonl")
		}
	}
}
