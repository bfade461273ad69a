package cli

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lines"
	"github.com/leanbrowser/leanbrowser-mcp/internal/serve/shell"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
)

type doCommand struct {
	Step words `arg:"" optional:"" help:"A step's kind or a tool's name, its arguments, and field=value. Words after -- are never refs or fields. With none, standard input has one step a line."`
	sessionChoice
	output
}

func (c doCommand) Run(ctx context.Context, a *app.App, line *kong.Context) error {
	session, err := shell.Named(a.Home, c.Session)
	if err != nil {
		return err
	}
	given, err := givenSettings(line)
	if err != nil {
		return err
	}
	command, err := c.command(ctx, line)
	if err != nil {
		return err
	}
	reply, err := session.Do(ctx, given, shell.Request{Command: command, JSON: c.JSON})
	if err != nil {
		return err
	}
	// The server has worded it, as text or as JSON.
	if err = (output{}).print(nil, reply.Text+"\n"); err == nil && reply.Failed {
		return exitCode(exitFailed)
	}
	return err
}

func (c doCommand) command(ctx context.Context, line *kong.Context) (command tools.Command, err error) {
	if command.Words, command.Quoted = c.Step.cut(line); command.IsBatch() {
		if command.Lines, err = readSteps(ctx); err != nil {
			return command, err
		}
	}
	switch all := strings.Join(c.Step, " ") + command.Lines; {
	case len(all) > lines.MaxBytes:
		return command, app.Usagef("the steps may have %d bytes at most; split them over several commands", lines.MaxBytes)
	case !utf8.ValidString(all):
		// Sending would put U+FFFD in place of each such byte, and that would be typed.
		return command, app.Usagef("the steps are not UTF-8; convert the text, or save the file as UTF-8")
	case command.IsBatch() && strings.TrimSpace(command.Lines) == "":
		return command, app.Usagef("give a step, as in 'do navigate example.com', or one step a line on standard input")
	}
	return command, nil
}

// readSteps reads nothing from a terminal, and stops just past the limit.
func readSteps(ctx context.Context) (string, error) {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return "", nil
	}
	text, err := readUnlessInterrupted(ctx, func() ([]byte, error) {
		return io.ReadAll(io.LimitReader(lines.UTF8(os.Stdin), lines.MaxBytes+1))
	})
	return string(text), err
}

// flagsLast moves the flags of a do line behind its words, since kong takes a list in one piece.
func flagsLast(model *kong.Application, args []string) []string {
	var known []*kong.Flag
	for _, node := range append([]*kong.Node{model.Node}, model.Children...) {
		known = append(known, node.Flags...)
	}
	var step, flags []string
	for len(args) > 0 && args[0] != "--" {
		name, isFlag := strings.CutPrefix(args[0], "--")
		if !isFlag {
			step, args = append(step, args[0]), args[1:]
			continue
		}
		length := 1
		if slices.ContainsFunc(known, func(flag *kong.Flag) bool { return flag.Name == name && !flag.IsBool() }) {
			length = min(2, len(args))
		}
		flags, args = append(flags, args[:length]...), args[length:]
	}
	return slices.Concat(step, flags, args)
}
