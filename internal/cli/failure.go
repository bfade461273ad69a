package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/judge"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/model"
)

const (
	exitFailed    = 1
	exitUsage     = 2
	exitNeedsUser = 3
)

// exitCode ends the program with nothing more said, once a command has printed its own result.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit status ", int(c)) }

var errInterrupted = errors.New(code.Interrupted)

// exitStatus prints a command's error, and returns the exit code.
func exitStatus(line *kong.Context, err error) int {
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	fmt.Fprintln(os.Stderr, "leanbrowser-mcp:", err)
	if isUsage(err) {
		topic := "help"
		// The default command is selected by a word that is none.
		if name := commandName(line); name != "" && name != "mcp" {
			topic += " " + name
		}
		tell("Run '%s %s' for the commands and flags.", programName, topic)
		return exitUsage
	}
	if !printed && wantsJSON(line) {
		_ = output{JSON: true}.report(struct{}{}, "", err)
	}
	return exitFailed
}

// isUsage also counts a bad name, argument or URL that is found only once the command runs.
func isUsage(err error) bool {
	_, told := errors.AsType[app.UsageError](err)
	_, badName := errors.AsType[store.NameError](err)
	return told || (!printed && (badName || slices.Contains([]string{code.InvalidParams, code.InvalidURL}, code.Of(err))))
}

// wantsJSON reads --json from the line and not from the command, which a bad config file leaves unfilled.
func wantsJSON(line *kong.Context) bool {
	return slices.ContainsFunc(line.Flags(), func(flag *kong.Flag) bool { return flag.Name == "json" && line.FlagValue(flag) == true })
}

// failureOf is an error as --json gives it. One without a code is the fault of a file or of the machine, not of the request.
func failureOf(err error) *code.Error {
	switch known, hasCode := errors.AsType[*code.Error](err); {
	case err == nil:
		return nil
	case hasCode:
		return &code.Error{Code: known.Code, Message: strings.Replace(err.Error(), known.Code+": ", "", 1), Step: known.Step}
	case errors.Is(err, judge.ErrNone), errors.Is(err, model.ErrStopped):
		return code.Fail(code.NoJudge, "%v", err)
	case errors.Is(err, errInterrupted):
		return code.Fail(code.Interrupted, "%v", err)
	}
	return code.Fail(code.Internal, "%v", err)
}
