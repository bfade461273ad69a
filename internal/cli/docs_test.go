package cli

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/kong"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
)

// TestTheDocsCommandsParse gives the parser each leanbrowser-mcp command of the docs' sh blocks, and runs none.
// The console blocks are run by e2e/docs_examples_test.go.
func TestTheDocsCommandsParse(t *testing.T) {
	shBlock := regexp.MustCompile("(?ms)^ *```sh\n(.*?)^ *```$")
	withChecker(t, func(c checker) {
		for _, pattern := range []string{"*.md", "docs/*.md", "skills/*/*.md"} {
			paths, _ := filepath.Glob(filepath.Join("../..", pattern))
			if len(paths) == 0 {
				t.Errorf("no page is %s", pattern)
			}
			for _, path := range paths {
				page, err := os.ReadFile(path)
				if err != nil {
					t.Fatal(err)
				}
				for _, block := range shBlock.FindAllSubmatch(page, -1) {
					for _, fault := range c.faultsIn(string(block[1])) {
						t.Errorf("%s: %s", path, fault)
					}
				}
			}
		}
	})
}

func TestAWrongCommandInTheDocsIsFound(t *testing.T) {
	withChecker(t, func(c checker) {
		for script, want := range map[string]string{
			"leanbrowser-mcp flow run":                                   "expected",
			"A=b leanbrowser-mcp observe x --qeury y | head":             "unknown flag --qeury",
			"leanbrowser-mcp install codex -- --alow x":                  "unknown flag --alow",
			"leanbrowser-mcp config set alow x":                          "no setting",
			"leanbrowser-mcp help flwo":                                  "unexpected argument",
			"leanbrowser-mcp do clcik Buy --dev":                         "click",
			"leanbrowser-mcp do click":                                   "invalid_params",
			"leanbrowser-mcp do <<'END'\nclick Buy\nwait ms=soon\nEND\n": "ms",
			"leanbrowser-mcp do 'click":                                  "quote",
		} {
			if faults := c.faultsIn(script); len(faults) != 1 || !strings.Contains(faults[0], want) {
				t.Errorf("%q has the faults %q, want one with %q", script, faults, want)
			}
		}
	})
}

// checker has the tools of a shell session whose Chrome cannot start, so a step gets no further than its checks.
type checker struct {
	ctx   context.Context
	env   tools.Env
	table []tools.Tool
}

func withChecker(t *testing.T, use func(checker)) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("LEANBROWSER_HOME", t.TempDir())
	a, err := appWith([]string{"--no-keyring", "--only=localhost", "--executable=" + filepath.Join(t.TempDir(), "none")})
	if err == nil {
		err = a.ServeShell(t.Context(), "", func(ctx context.Context, b *browser.Browser, table []tools.Tool, _ time.Duration) error {
			use(checker{ctx, tools.Env{Browser: b}, table})
			return nil
		})
	}
	if err != nil {
		t.Fatal(err)
	}
}

func (c checker) faultsIn(script string) (faults []string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return []string{err.Error() + " in:\n" + script}
	}
	shell := &expand.Config{
		Env: expand.FuncEnviron(func(name string) string {
			if name == "IFS" {
				return ""
			}
			return "value"
		}),
		CmdSubst: func(out io.Writer, _ *syntax.CmdSubst) error { _, err := io.WriteString(out, "value"); return err },
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		statement, _ := node.(*syntax.Stmt)
		if statement == nil {
			return true
		}
		if call, _ := statement.Cmd.(*syntax.CallExpr); call != nil && len(call.Args) > 0 && call.Args[0].Lit() == programName {
			args, err := expand.Fields(shell, call.Args[1:]...)
			if err == nil {
				err = c.check(args, hereDocument(shell, statement))
			}
			if err != nil {
				faults = append(faults, script[call.Pos().Offset():call.End().Offset()]+": "+err.Error())
			}
		}
		return true
	})
	return faults
}

func hereDocument(shell *expand.Config, statement *syntax.Stmt) (text string) {
	for _, redirect := range statement.Redirs {
		if redirect.Hdoc != nil {
			text, _ = expand.Document(shell, redirect.Hdoc)
		}
	}
	return text
}

func (c checker) check(args []string, stdin string) error {
	grammar := new(commands)
	parser := kong.Must(grammar, kong.Vars{"version": ""}, kong.Writers(io.Discard, io.Discard), kong.Exit(func(int) {}))
	if len(args) > 0 && args[0] == "help" {
		line, err := kong.Trace(parser, args[1:])
		if err != nil {
			return err
		}
		return line.Error
	} else if len(args) > 0 && args[0] == "do" {
		args = flagsLast(parser.Model, args)
	}
	line, err := parser.Parse(args)
	if err != nil {
		return err
	}
	switch commandName(line) {
	case "do":
		command := tools.Command{Lines: stdin}
		command.Words, command.Quoted = grammar.Do.Step.cut(line)
		return c.checkStep(command)
	case "install":
		if dashes := slices.Index(args, "--"); dashes >= 0 {
			return c.check(append([]string{"mcp"}, args[dashes+1:]...), "")
		}
	case "config set":
		_, _, err = app.ParseSettings(map[string][]string{grammar.Config.Set.Name: grammar.Config.Set.Values})
	}
	return err
}

func (c checker) checkStep(command tools.Command) (err error) {
	if command.IsBatch() && command.Lines == "" {
		return nil // its steps come from a file
	}
	tool, arguments, failure := command.Call(c.table)
	if failure != nil {
		return failure
	}
	// Only steps are run as far as their checks. Another tool might ask a server.
	ctx, cancel := context.WithCancel(c.ctx)
	defer cancel()
	isStep := tool.Name == "browser_act" || tool.Name == "browser_batch"
	if !isStep {
		cancel()
	}
	tool.Meter = func(ctx context.Context, _ string, _ json.RawMessage) (context.Context, func(tools.Outcome)) {
		return ctx, func(outcome tools.Outcome) {
			if outcome.Request == nil || (isStep && outcome.Failure != nil && outcome.Failure.Code == code.InvalidParams) {
				err = outcome.Failure
			}
		}
	}
	tool.Around = nil
	tool.Serve(ctx, c.env, arguments, func(any, *code.Error) int { return 0 })
	return err
}
