// Package app turns settings into a browser and a table of tools with every feature wired in.
// It has the services that the command line and the dashboard call, and knows neither.
package app

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/person"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
)

// App is the product under one set of settings.
type App struct {
	*Settings
	// Home is the state folder.
	Home string
	// Command names the running command in the journal.
	Command string
	// Source says where a setting came from, as one of config's From constants.
	Source func(setting string) string
	// Tell gives the person a line that is no part of a result.
	Tell func(format string, args ...any)
	// Terminal, if set, asks the person who runs the command.
	Terminal person.Show
}

// Warn tells the person of notices.
func (a *App) Warn(notices ...browser.Notice) {
	for _, notice := range notices {
		a.Tell("%s: %s", notice.Kind, notice.Text)
	}
}

// UsageError is a mistake in the command line or its variables.
type UsageError struct{ error }

// Usagef returns a UsageError.
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// Usage makes a UsageError of any error but nil.
func Usage(err error) error {
	if err == nil {
		return nil
	}
	return UsageError{err}
}

// Door answers the requests on in with a table of tools.
type Door func(ctx context.Context, b *browser.Browser, table []tools.Tool, in io.Reader, out io.Writer) error

// ServeAgent runs a door on standard input and output, with the guards and the tools that --tools asks for.
func (a *App) ServeAgent(ctx context.Context, door Door) error {
	groups, err := a.groups()
	if err != nil {
		return err
	}
	return a.wired(groups, func(w *wiring) error {
		w.options.Guards, w.options.HowToOpen = !a.NoGuards, a.byRestarting
		return launch(ctx, w.options, func(b *browser.Browser) error {
			return door(ctx, b, tools.Select(w.table, groups), os.Stdin, os.Stdout)
		})
	})
}

// ServeScript runs a door on standard input and output, with all the tools.
func (a *App) ServeScript(ctx context.Context, door Door) error {
	return a.wired(tools.Groups(), func(w *wiring) error {
		return launch(ctx, w.options, func(b *browser.Browser) error { return door(ctx, b, w.table, os.Stdin, os.Stdout) })
	})
}

// shellIdle is how long a shell session lasts unused, unless --idle says otherwise.
const shellIdle = 30 * time.Minute

// ServeShell runs the server of a shell session, with all the tools. The door ends it when it is idle.
func (a *App) ServeShell(ctx context.Context, closeCommand string, door func(context.Context, *browser.Browser, []tools.Tool, time.Duration) error) error {
	idle, idleErr := a.idle(shellIdle)
	if _, err := a.groups(); cmp.Or(idleErr, err) != nil {
		return cmp.Or(idleErr, err)
	}
	return a.wired(tools.Groups(), func(w *wiring) error {
		w.options.Idle, w.options.BareRefs, w.options.HowToOpen = 0, true, byClosing(closeCommand)
		return launch(ctx, w.options, func(b *browser.Browser) error { return door(ctx, b, w.table, idle) })
	})
}

// Sweep removes the throwaway profiles of servers that were killed, as the start of any browser does.
func (a *App) Sweep() {
	_ = launch(context.Background(), browser.Options{Home: a.Home}, func(*browser.Browser) error { return nil })
}

// CheckSettings refuses the settings that a server would refuse at its start. It starts no Chrome.
func (a *App) CheckSettings(ctx context.Context) error {
	return a.ServeAgent(ctx, func(context.Context, *browser.Browser, []tools.Tool, io.Reader, io.Writer) error { return nil })
}

// WithBrowser does work with a browser that serves no tools.
func (a *App) WithBrowser(ctx context.Context, work func(*browser.Browser) error) error {
	return a.wired(nil, func(w *wiring) error { return launch(ctx, w.options, work) })
}

// launch does work with a browser, and leaves no Chrome behind. Chrome itself starts only for a call.
func launch(ctx context.Context, options browser.Options, work func(*browser.Browser) error) error {
	b, err := browser.Launch(ctx, options)
	if err != nil {
		return Usage(err)
	}
	defer b.Close()
	return work(b)
}
