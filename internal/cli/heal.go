package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/heal"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/intent"
)

type healFlags struct {
	RescueCmd string `env:"LEANBROWSER_RESCUE_CMD" group:"Features" placeholder:"COMMAND" help:"Ask this program to choose when the target of a flow or an intent is gone and no candidate clearly wins. It runs with no shell."`
}

func (f *flags) finder() (heal.Finder, error) {
	command := f.HealFlags.RescueCmd
	if runtime.GOOS == "windows" {
		// There a backslash is part of a path.
		command = strings.ReplaceAll(command, `\`, `\\`)
	}
	parser := &shellwords.Parser{}
	words, err := parser.Parse(command)
	switch {
	case err != nil:
		return heal.Finder{}, usageError{fmt.Errorf("--rescue-cmd %q: a quote or a bracket is not closed; give a program and its arguments", command)}
	case parser.Position >= 0:
		return heal.Finder{}, usageError{fmt.Errorf("--rescue-cmd %q: it runs with no shell, so ; & | < > must be quoted; put a pipeline in a script", command)}
	case len(words) > 0:
		words[0] = expandHome(words[0])
	}
	return heal.Finder{Rescue: words}, nil
}

func addIntents(f *flags, k *kit) error {
	finder, err := f.finder()
	if err != nil {
		return err
	}
	memory := intent.Memory{Dir: filepath.Join(f.home(), "intents"), Finder: finder}
	k.options.Recall = memory.Recall
	k.onAttempt(func(_ context.Context, attempt browser.Attempt) {
		if err := memory.Learn(attempt); err != nil {
			tell("an intent was not remembered: %v", err)
		}
	})
	return nil
}
