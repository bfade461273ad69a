package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestIntents(t *testing.T) {
	t.Parallel()
	web, box := newHealPages(t), newSandbox(t)
	page := func(button string) string {
		return `<h1 id=h></h1><script>h.append('Issue at ' + location.pathname)</script><button>Comment</button>` + button
	}
	client := box.mcp(olderRevision, "--allow", web.host, "--tools", "flows")
	on := func(path, html string, step object) object {
		web.set(html)
		step["kind"], step["timeout_ms"] = "click", 1
		return steps(object{"kind": "navigate", "url": web.url + path}, step)
	}
	alone := func(path, button string) object { return on(path, page(button), object{"intent": "Close  the issue"}) }
	teach := func(button, name string) object {
		return on("/issues/1?token=hush", page(button), object{"intent": "close the issue", "name": name})
	}
	const closing = `<button it>Close issue</button>`

	client.fails("not_found", "browser_batch", teach(``, "Close issue"))
	wantText(t, client.fails("not_found", "browser_batch", alone("/issues/1", closing)), "no target is remembered", "/issues/:id", "a ref or a name")
	client.ok("browser_batch", teach(closing, "Close issue"))
	wantText(t, client.fails("not_found", "browser_batch", alone("/pulls/1", closing)), "no target is remembered")

	// It outlasts the process. A heal is reported once, and then it is what is known.
	client = box.mcp(olderRevision, "--allow", web.host, "--tools", "flows")
	wantText(t, client.ok("browser_batch", alone("/issues/22", closing)), "RIGHT")
	wantText(t, client.ok("browser_batch", alone("/issues/3", `<button it>Close this issue</button>`)), "RIGHT", `wanted button "Close issue"; took button "Close this issue"`)
	wantNoText(t, client.ok("browser_batch", alone("/issues/3", `<button it>Close this issue</button>`)), "took")

	for range 3 {
		wantText(t, client.fails("not_found", "browser_batch", alone("/issues/3", `<button>Reopen issue</button>`)), "Reopen issue", "mean something else", "record the step again")
	}
	wantText(t, client.fails("not_found", "browser_batch", alone("/issues/3", closing)), "turned off", "teach it anew")
	client.ok("browser_batch", teach(closing, "Close issue"))
	wantText(t, client.ok("browser_batch", alone("/issues/4", closing)), "RIGHT")

	files := must(filepath.Glob(filepath.Join(box.state, "intents", "*.json"))).in(t)
	wantNoText(t, string(must(os.ReadFile(files[0])).in(t)), "hush")

	// Only the rescue command can know that this is the button, and its choice is really clicked and checked.
	asked := filepath.Join(t.TempDir(), "the question")
	client = box.mcp(olderRevision, "--allow", web.host, "--tools", "flows", "--rescue-cmd", `sh -c 'cat > "$0"; echo "{\"choice\":0}"' '`+asked+`'`)
	const odd = `<button it>Wrap up issue</button><button>Reopen issue</button>`
	wantText(t, client.fails("expectation_failed", "browser_batch", on("/issues/5", page(odd), object{"intent": "close the issue", "expect": "Closed"})), "RIGHT", "--rescue-cmd chose it")
	wantNoText(t, string(must(os.ReadFile(files[0])).in(t)), "Wrap up")
	wantText(t, client.ok("browser_batch", alone("/issues/5", odd)), "RIGHT")
	wantText(t, string(must(os.ReadFile(files[0])).in(t)), "Wrap up")
	question := string(must(os.ReadFile(asked)).in(t))
	wantText(t, question, `"schema":"leanbrowser-rescue/1"`, `"index":0,"role":"button","name":"Wrap up issue"`)
	wantNoText(t, question, `"name":"Reopen issue"`)
}

func TestABadRescueCommandIsAUsageError(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]string{`ask "me`: "not closed", `ask | tee log`: "no shell"} {
		if end := newSandbox(t).run("", "jsonl", "--rescue-cmd", command); end.code != 2 || !strings.Contains(end.stderr, want) {
			t.Error(end)
		}
	}
}
