package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

func TestARowThatFailedAfterAWriteWaitsForRedo(t *testing.T) {
	t.Parallel()
	blog := newFlowBlog(t)
	s := newSandbox(t, "LEANBROWSER_ALLOW="+blog.host, "password="+flowPassword)
	s.flowFile("post.yml", `
- {kind: navigate, url: `+blog.url+`/login}
- {kind: type, name: Password, text: "${password}", submit: yes}
- {kind: select, name: Topic, values: "${topic}", timeout_ms: 1}
- {kind: click, name: Publish post}
- {kind: wait, text: Never shown, timeout_ms: 1}
`)
	// The second row fails with only the sign-in sent.
	s.flowFile("rows.csv", "topic\nGarden\nNowhere\n")
	args := []string{"run", "post.yml", "--each", "rows.csv", "--var", "password"}
	wantText(t, s.flow(1, args...).stdout, "it had sent the site a write", "2 failed", "only with: --redo 1\n")
	blog.want(t, "/Garden")
	args = append(args, "--dry-run")
	wantText(t, s.flow(0, args...).stdout, "row 1 (line 2): failed earlier after a write, skipped", "row 2 (line 3): would be run")
	wantText(t, s.flow(0, append(args, "--redo", "1")...).stdout, "row 1 (line 2): would be run")
}

func TestEveryFailureOfAFlowRunIsOneJSONDocument(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.flowFile("good.yml", "- {kind: wait, text: '${a}'}")
	s.flowFile("bad.yml", "- {kind: [")
	fails := func(args ...string) {
		t.Helper()
		parseMessage(t, s.flow(1, append([]string{"run", "--json"}, args...)...).stdout).want(t, "status", "not_run")
	}
	fails("absent")
	fails("absent.yml")
	fails("bad.yml")
	fails("good.yml", "--each", "absent.csv")
	// Nothing can be kept where a file is in the way.
	check(t, os.MkdirAll(s.state, 0o700))
	check(t, os.WriteFile(filepath.Join(s.state, "flow-runs"), nil, 0o600))
	fails("good.yml", "--var", "a=b")
	fails("good.yml", "--each", s.flowFile("rows.csv", "a\nb\n"))
	check(t, os.WriteFile(filepath.Join(s.state, "config.json"), []byte("{"), 0o600))
	fails("good.yml", "--var", "a=b")
}
