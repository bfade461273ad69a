//go:build unix

// A ```console block in the README, the docs or the skill is a worked example, and this test runs it.
//
//   - A line that starts with "$ " is a command. It goes on over a here-document, an open quote or a backslash.
//   - The lines below it are all that it prints, on both streams. "…" stands for any text, and a line of "…" alone for
//     any lines, or none. A run of spaces matches any other.
//   - A command must exit with 0, unless its first line ends in a comment such as "# exits 1".
//   - A page's blocks run in order, in one shell, with one HOME and one working folder. Sessions are closed at its end.
//   - localhost:3000 is the shop of `make shop` (internal/dev/demo), new for each page. Open no other host: the
//     test is the proxy for all but loopback, and fails if it is asked.
//   - Any other fenced block whose first line is a comment that holds only a file's name ("# rows.csv", "// step.json",
//     "<!-- site/index.html -->") makes that file, without that line.
//   - The programs are those of examplePrograms, and the shell's own. claude is a stand-in. Name the hosts of `install`,
//     since those that are found differ by machine.
//   - Each Chrome costs about a second of CPU, and CI has none to spare: prefer one session to many commands that start one.
//
// Try one page with: go test ./e2e -run TestTheDocsExamples/shell.md
// The commands of ```sh blocks are only parsed, by internal/cli/docs_test.go.

package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

const shopInDocs = "localhost:3000"

var (
	examplePrograms = []string{"leanbrowser-mcp", "cat", "cut", "grep", "head", "ls", "mkdir", "rm", "sed", "sort", "tail", "wc"}

	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	fileComment = regexp.MustCompile(`^(?:#|//|<!--) ((?:[\w-]+/)*[\w.-]+\.\w+)(?: -->)?\n`)
	exitComment = regexp.MustCompile(`^.*# exits (\d+)\n`)
)

func TestTheDocsExamples(t *testing.T) {
	t.Parallel()
	for _, path := range docPages(t) {
		page := string(must(os.ReadFile(path)).in(t))
		if !strings.Contains(page, "```console\n") {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			reader := newDocReader(t)
			for _, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
				if block[1] == "console" {
					for _, e := range examplesIn(block[2]) {
						reader.follow(e)
					}
				} else if file := fileComment.FindStringSubmatch(block[2]); file != nil {
					installWrite(t, filepath.Join(reader.work, file[1]), reader.real(block[2][len(file[0]):]), 0o600)
				}
			}
		})
	}
}

// example is a command, and what a page says that it prints.
type example struct{ command, output string }

func examplesIn(block string) (examples []example) {
	for line := range strings.Lines(block) {
		last := len(examples) - 1
		switch {
		case last >= 0 && goesOn(examples[last].command):
			examples[last].command += line
		case last < 0 || strings.HasPrefix(line, "$ "):
			examples = append(examples, example{command: strings.TrimPrefix(line, "$ ")})
		default:
			examples[last].output += line
		}
	}
	return examples
}

func goesOn(command string) bool {
	_, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	return err != nil || strings.HasSuffix(command, "\\\n")
}

// printed tells whether an output is what the example shows.
func (e example) printed(output string) bool {
	tidy := func(text string) string {
		var lines strings.Builder
		for line := range strings.Lines(strings.TrimSpace(text)) {
			lines.WriteString(strings.Join(strings.Fields(line), " ") + "\n")
		}
		return lines.String()
	}
	pattern := ""
	for line := range strings.Lines(tidy(e.output)) {
		if line == "…\n" {
			pattern += `(.*\n)?`
		} else {
			pattern += strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*")
		}
	}
	return regexp.MustCompile(`(?s)^` + pattern + `$`).MatchString(tidy(output))
}

func TestAnExampleMatchesOnlyWhatItShows(t *testing.T) {
	examples := examplesIn("$ cat <<END\n$ a\nEND\na  b.\n…\nin … s\n\n$ echo \\\n  c\n")
	if len(examples) != 2 || examples[0].command != "cat <<END\n$ a\nEND\n" || examples[1] != (example{command: "echo \\\n  c\n"}) {
		t.Fatalf("the examples are %q", examples)
	}
	for output, want := range map[string]bool{
		"a b.\nin 2 s": true, "a b.\nc\nd\nin 2 s\n": true,
		"a bc\nin 2 s": false, "a b.\nwithin 2 s": false, "a b.\nin 2 s\nerror": false, "error\na b.\nin 2 s": false, "": false,
	} {
		if examples[0].printed(output) != want {
			t.Errorf("%q: want %v", output, want)
		}
	}
	if examples[1].printed("c") {
		t.Error("an example that shows nothing matched an output")
	}
}

// docReader follows a page in a shell, beside a shop of their own.
type docReader struct {
	*sandbox
	shell *interp.Runner
	// shop is what stands in the place of shopInDocs.
	shop string
}

func newDocReader(t *testing.T) *docReader {
	// The gate and the binary's own clients send all but loopback to a proxy.
	outside := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("an example tried to reach %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(outside.Close)
	box := newSandbox(t)
	bin := filepath.Dir(installWrite(t, filepath.Join(box.root, "bin", "claude"), installClaude, 0o700))
	box = box.with("PATH="+strings.Join([]string{filepath.Dir(binary(t)), bin, os.Getenv("PATH")}, ":"), "HTTPS_PROXY="+outside.URL, "HTTP_PROXY="+outside.URL,
		"LEANBROWSER_HOME="+filepath.Join(box.home, ".leanbrowser"), "CLAUDE_CONFIG_DIR="+filepath.Join(box.home, ".claude"))
	r := &docReader{sandbox: box, shop: startShop(box)}
	r.shell = must(interp.New(interp.Env(expand.ListEnviron(box.env...)), interp.Dir(box.work), interp.ExecHandlers(onlyExamplePrograms))).in(t)
	t.Cleanup(r.closeSessions)
	return r
}

func startShop(box *sandbox) (host string) {
	shop := box.command(box.t.Context(), must(demoBinary()).in(box.t), "-shop", "127.0.0.1:0")
	out := must(shop.StdoutPipe()).in(box.t)
	check(box.t, shop.Start())
	box.t.Cleanup(func() { _ = shop.Wait() })
	return capture(box.t, must(bufio.NewReader(out).ReadString('\n')).in(box.t), `http://(localhost:\d+)`)
}

func onlyExamplePrograms(next interp.ExecHandlerFunc) interp.ExecHandlerFunc {
	return func(ctx context.Context, args []string) error {
		if !slices.Contains(examplePrograms, args[0]) {
			return fmt.Errorf("an example may run only %v", examplePrograms)
		}
		return next(ctx, args)
	}
}

func (r *docReader) real(text string) string { return strings.ReplaceAll(text, shopInDocs, r.shop) }

// follow ends the page's test at a command that fails, since later ones build on it.
func (r *docReader) follow(e example) {
	ctx, cancel := context.WithTimeout(r.t.Context(), patience)
	defer cancel()
	// A file keeps the order of the two streams, and of the commands in a pipe.
	out := must(os.CreateTemp(r.root, "output")).in(r.t)
	defer out.Close()
	check(r.t, interp.StdIO(nil, out, out)(r.shell))
	script, err := syntax.NewParser().Parse(strings.NewReader(r.real(e.command)), "")
	if err == nil {
		err = r.shell.Run(ctx, script)
	}
	output := strings.NewReplacer(r.shop, shopInDocs, r.home, "~").Replace(installRead(r.t, out.Name()))
	ending, want := "exit status 0", "exit status 0"
	if err != nil {
		ending = err.Error()
	}
	if comment := exitComment.FindStringSubmatch(e.command); comment != nil {
		want = "exit status " + comment[1]
	}
	if ending != want {
		r.t.Fatalf("$ %s%s-- ended with %s, not %s", e.command, output, ending, want)
	}
	if !e.printed(output) {
		r.t.Errorf("$ %s%s-- but the page shows:\n%s", e.command, output, e.output)
	}
}

func (r *docReader) closeSessions() {
	// The test's context has ended by now.
	run := func(args ...string) []byte {
		return must(r.command(context.Background(), binary(r.t), args...).Output()).in(r.t)
	}
	var list struct{ Sessions []struct{ Name string } }
	check(r.t, json.Unmarshal(run("session", "list", "--json"), &list))
	for _, session := range list.Sessions {
		run("session", "close", "--session", session.Name)
	}
}
