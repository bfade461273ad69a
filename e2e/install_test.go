//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// installSandbox has no program on its PATH, so that no real host is found or run.
func installSandbox(t *testing.T) *sandbox {
	s := newSandbox(t)
	return s.with("PATH=" + filepath.Join(s.root, "bin"))
}

func installWrite(t testing.TB, path, text string, mode fs.FileMode) string {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(text), mode))
	check(t, os.Chmod(path, mode))
	return path
}

func installRead(t testing.TB, path ...string) string {
	t.Helper()
	return string(must(os.ReadFile(filepath.Join(path...))).in(t))
}

// installTree describes all that is under a folder, so that any write shows.
func installTree(t testing.TB, dir string) string {
	var tree strings.Builder
	check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if info := must(os.Lstat(path)).in(t); entry.IsDir() {
			fmt.Fprintln(&tree, path)
		} else {
			fmt.Fprintln(&tree, path, info.Mode(), info.Size(), info.ModTime())
		}
		return err
	}))
	return tree.String()
}

// installExits runs the binary, and returns both its outputs.
func (s *sandbox) installExits(code int, args ...string) string {
	s.t.Helper()
	done := s.run("", args...)
	if done.code != code {
		s.t.Fatalf("%q: want exit %d, got %s", args, code, done)
	}
	return done.stdout + done.stderr
}

type installedServer struct {
	Command string
	Args    []string
}

func installedIn(t testing.TB, config ...string) installedServer {
	t.Helper()
	var read struct{ MCPServers map[string]installedServer }
	check(t, json.Unmarshal([]byte(installRead(t, config...)), &read))
	return read.MCPServers["leanbrowser"]
}

func TestInstallServesTheHostsFoundAndUninstallUndoesIt(t *testing.T) {
	t.Parallel()
	s := installSandbox(t)
	wantText(t, s.installExits(1, "install"), "no host was found", "claude-desktop")

	originals := map[string]string{
		installWrite(t, filepath.Join(s.home, "dotfiles", "cursor.json"), "\uFEFF{\r\n  // mine\r\n  \"mcpServers\": {\r\n    \"a\": {},\r\n  },\r\n}", 0o640): "",
		installWrite(t, filepath.Join(s.home, ".codex", "config.toml"), "# mine\nmodel = 'x'\n", 0o664):                                                        "",
	}
	for path := range originals {
		originals[path] = installRead(t, path)
	}
	link := filepath.Join(s.home, ".cursor", "mcp.json")
	check(t, os.Mkdir(filepath.Dir(link), 0o700))
	check(t, os.Symlink("../dotfiles/cursor.json", link))

	before := installTree(t, s.root)
	wantText(t, s.installExits(0, "install", "--dry-run"), "Dry run", "added      server  "+link)
	if after := installTree(t, s.root); after != before {
		t.Errorf("a dry run wrote:\n%s", after)
	}

	out := s.installExits(0, "install")
	wantText(t, out, "codex\n", "cursor\n", "Next: start Codex again.")
	wantNoText(t, out, "claude")
	wantText(t, installRead(t, s.home, "dotfiles", "cursor.json"), "\uFEFF{\r\n  // mine\r\n", `"command": "`+binary(t)+"\",\r\n")
	wantText(t, installRead(t, s.home, ".codex", "config.toml"), "# mine\n", `args = ["mcp", "--tools", "flows"]`, `"DBUS_SESSION_BUS_ADDRESS"`, `"LEANBROWSER_HOME"`, `"LEANBROWSER_ONLY"`)
	wantText(t, installTree(t, s.home), "cursor.json -rw-r-----", "config.toml -rw-rw-r--", "mcp.json L")
	for _, name := range []string{"SKILL.md", "brief.md"} {
		wantText(t, installRead(t, s.home, ".agents/skills/leanbrowser", name), installRead(t, "../skills/leanbrowser", name))
	}
	wantText(t, installRead(t, capture(t, out, `backup  (.*config\.toml.*)`)), "# mine\nmodel = 'x'\n")

	before = installTree(t, s.root)
	wantNoText(t, s.installExits(0, "install"), "added", "updated", "Next")
	wantText(t, s.installExits(0, "uninstall", "--dry-run"), "removed    server")
	if after := installTree(t, s.root); after != before {
		t.Errorf("a second install or a dry run wrote:\n%s\nover:\n%s", after, before)
	}

	s.installExits(0, "uninstall")
	for _, path := range slices.Sorted(maps.Keys(originals)) {
		if got := installRead(t, path); got != originals[path] {
			t.Errorf("%s is %q, and was %q", path, got, originals[path])
		}
	}
	wantNoText(t, installTree(t, s.home), "skills", ".agents")
	wantText(t, s.installExits(0, "uninstall"), "Nothing is installed")
}

func TestInstallRegistersTheServersFlags(t *testing.T) {
	t.Parallel()
	s := installSandbox(t)
	check(t, os.Mkdir(filepath.Join(s.work, "up"), 0o700))
	for _, c := range []struct{ given, want string }{
		{"cursor -- --allow localhost:3000", "mcp --tools flows --allow localhost:3000"},
		{"--dev cursor -- mcp --headed", "mcp --tools flows --dev --headed"},
		{"cursor --json -- mcp --tools=debug --headed", "mcp --tools=debug --headed"},
		{"-- --tools core --upload-dir up", "mcp --tools core --upload-dir " + must(filepath.EvalSymlinks(s.work)).in(t) + "/up"},
		{"Cursor -- --proxy http://me:hunter2@localhost:1", "mcp --tools flows --proxy http://me:hunter2@localhost:1"},
	} {
		wantNoText(t, s.installExits(0, strings.Fields("install "+c.given)...), "hunter2")
		if got := strings.Join(installedIn(t, s.home, ".cursor/mcp.json").Args, " "); got != c.want {
			t.Errorf("install %s registered %q, want %q", c.given, got, c.want)
		}
	}
	wantNoText(t, installRead(t, s.state, "install/manifest.json"), "hunter2")
}

func TestInstallWritesNothingAfterAMistake(t *testing.T) {
	t.Parallel()
	s := installSandbox(t)
	for given, want := range map[string]string{
		"cursor vim":                   "the hosts are claude-desktop",
		"claude-desktop --project":     "leave out --project",
		"cursor --only example.test":   "goes after --",
		"cursor -- --alow x":           "--allow",
		"cursor -- --help":             "unknown flag --help",
		"cursor -- jsonl":              "unexpected argument jsonl",
		"cursor -- --tools everything": "the groups are",
		"cursor -- --viewport big":     "WIDTHxHEIGHT",
		"cursor -- --deny a:b:c/d":     "--deny",
	} {
		wantText(t, s.installExits(2, strings.Fields("install "+given)...), want)
	}
	wantEmpty(t, s.home, s.state, s.work)
}

func TestInstallLeavesWhatItCannotRead(t *testing.T) {
	t.Parallel()
	s := installSandbox(t)
	const broken = "{\n  \"mcpServers\": {\n    \"a\" {}\n  }\n}\n"
	config := installWrite(t, filepath.Join(s.home, ".cursor", "mcp.json"), broken, 0o600)
	before := installTree(t, filepath.Dir(config))
	wantText(t, s.installExits(1, "install", "cursor", "codex"), config+": line 3", "left as it is", "added      server  "+s.home+"/.codex/config.toml")
	if after := installTree(t, filepath.Dir(config)); after != before {
		t.Errorf("the folder became:\n%s", after)
	}

	for stored, want := range map[string]string{`{"schema":"leanbrowser-install/2"}`: "update leanbrowser-mcp", `{"schema":`: "damaged"} {
		installWrite(t, filepath.Join(s.state, "install", "manifest.json"), stored, 0o600)
		before = installTree(t, s.root)
		wantText(t, s.installExits(1, "install", "claude-desktop"), want)
		wantText(t, s.installExits(1, "uninstall"), want)
		if after := installTree(t, s.root); after != before {
			t.Errorf("with the manifest %s it wrote:\n%s", stored, after)
		}
	}
}

func TestUninstallKeepsAndListsWhatWasEdited(t *testing.T) {
	t.Parallel()
	s := installSandbox(t)
	s.installExits(0, "install", "claude-code", "codex", "cursor", "--project")
	wantEmpty(t, s.home)
	wantText(t, installRead(t, s.work, ".claude/agents/leanbrowser-runner.md"), "model: haiku")
	skill := installWrite(t, filepath.Join(s.work, ".claude/skills/leanbrowser/SKILL.md"), "my own words", 0o600)
	config := filepath.Join(s.work, ".mcp.json")
	installWrite(t, config, strings.Replace(installRead(t, config), `"command"`, `"env": {"MINE": "1"}, "command"`, 1), 0o600)

	wantText(t, s.installExits(0, "install", "claude-code", "--project", "--", "--headed"), "updated    server", "SKILL.md: it was edited", "these replace them")
	wantText(t, s.installExits(0, "uninstall"), "still on record")
	wantText(t, s.installExits(0, "uninstall", "--project"), ".mcp.json: it was edited", "SKILL.md: it was edited", "removed    agent")
	wantText(t, installRead(t, config), `"MINE"`, "--headed")
	wantText(t, installRead(t, skill), "my own words")
	wantNoText(t, installTree(t, s.work), "brief.md", "agents", ".codex", ".cursor", ".bak")
}

// installClaude stands in for Claude Code's command. It logs its arguments, writes
// the state file as that does, and refuses an entry that has the word "refused".
const installClaude = `#!/bin/sh
echo "$*" >>"$HOME/calls"
state=$CLAUDE_CONFIG_DIR/.claude.json verb=$2
case $* in *refused*) echo "not allowed by policy" >&2; exit 1 ;; esac
case $verb in
add)
	command=$7 args=
	shift 7
	for arg; do args=$args${args:+,}\"$arg\"; done
	echo '{"mcpServers":{"leanbrowser":{"type":"stdio","command":"'"$command"'","args":['"$args"'],"env":{}}}}' >"$state" ;;
add-json) echo '{"mcpServers":{"leanbrowser":'"$6"'}}' >"$state" ;;
remove) echo '{"mcpServers":{}}' >"$state" ;;
esac
`

func TestInstallGoesThroughClaudeCodesCommand(t *testing.T) {
	t.Parallel()
	s := installSandbox(t)
	folder := filepath.Join(s.home, "elsewhere")
	s = s.with("CLAUDE_CONFIG_DIR=" + folder)
	wantText(t, s.installExits(1, "install", "claude-code"), "claude command was not found", "--project")
	wantEmpty(t, s.home)

	state := installWrite(t, filepath.Join(folder, ".claude.json"), "{}", 0o600)
	installWrite(t, filepath.Join(s.root, "bin", "claude"), installClaude, 0o700)
	wantCalls := func(want string, code int, args ...string) string {
		t.Helper()
		calls := installWrite(t, filepath.Join(s.home, "calls"), "", 0o600)
		out := s.installExits(code, args...)
		if got := strings.ReplaceAll(installRead(t, calls), binary(t), "BIN"); got != want {
			t.Errorf("%q called:\n%swant:\n%s", args, got, want)
		}
		return out
	}
	const add, remove = "mcp add --scope user leanbrowser -- BIN mcp --tools flows", "mcp remove --scope user leanbrowser\n"
	wantCalls("", 0, "install", "--dry-run")
	wantCalls(add+"\n", 0, "install")
	wantText(t, installTree(t, folder), "agents/leanbrowser-runner.md", "skills/leanbrowser/brief.md")
	wantCalls("", 0, "install")
	wantCalls(remove+add+" --headed\n", 0, "install", "--", "--headed")
	const putBack = `mcp add-json --scope user leanbrowser {"args":["mcp","--tools","flows","--headed"],"command":"BIN","env":{},"type":"stdio"}` + "\n"
	wantText(t, wantCalls(remove+add+" --allow refused.test\n"+putBack, 1, "install", "--", "--allow", "refused.test"), "not allowed by policy")
	wantCalls(remove, 0, "uninstall")
	wantNoText(t, installTree(t, folder), "agents", "skills")

	installWrite(t, state, `{"mcpServers":{"leanbrowser":{"command":"old","env":{"MINE":"1"}}}}`, 0o600)
	wantCalls(remove+`mcp add-json --scope user leanbrowser {"args":["mcp","--tools","flows"],"command":"BIN","env":{"MINE":"1"}}`+"\n", 0, "install")
}

func TestDoctorChecksTheRegistrations(t *testing.T) {
	t.Parallel()
	s := installSandbox(t)
	// With no browser on PATH, doctor starts none and goes on to the hosts.
	wantCheck := func(name string, ok bool, detail ...string) {
		t.Helper()
		var report struct {
			Checks []struct {
				Name, Detail string
				OK           bool
			}
		}
		out := s.run("", "doctor", "--json", "--executable", filepath.Join(s.root, "none")).stdout
		check(t, json.Unmarshal([]byte(out), &report))
		for _, c := range report.Checks {
			if c.Name == name && c.OK == ok {
				wantText(t, c.Detail, detail...)
				return
			}
		}
		t.Errorf("no check %s with ok %t in:\n%s", name, ok, out)
	}
	wantCheck("hosts", true, "leanbrowser-mcp install")

	link := filepath.Join(s.root, "linked")
	check(t, os.Symlink(binary(t), link))
	if done := s.runProgram(link, "", "install", "cursor", "--project"); done.code != 0 {
		t.Fatal(done)
	}
	wantCheck("cursor", true, "runs "+link)
	config := filepath.Join(s.work, ".cursor", "mcp.json")
	installWrite(t, config, strings.Replace(installRead(t, config), "flows", "flaws", 1), 0o600)
	wantCheck("cursor", false, "flaws", "does not start")
	check(t, os.Remove(link))
	wantCheck("cursor", false, link, "is gone", "install cursor --project")
	installWrite(t, config, "{\n,", 0o600)
	wantCheck("cursor", false, "line 2")
}
