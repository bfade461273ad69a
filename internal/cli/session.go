package cli

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/serve/shell"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

type sessionCommand struct {
	List  sessionList  `cmd:"" example:"session list" help:"List the sessions of 'do' that are running."`
	Close sessionClose `cmd:"" example:"session close" help:"End a session and its Chrome, and forget its settings."`
	Serve sessionServe `cmd:"" hidden:""`
}

type sessionChoice struct {
	Session string `env:"LEANBROWSER_SESSION" placeholder:"NAME" help:"One of several sessions. The default belongs to the working folder."`
}

type sessionList struct {
	output
}

func (c sessionList) Run(a *app.App) error {
	type shown struct {
		Name   string `json:"name"`
		PID    int    `json:"pid"`
		Folder string `json:"folder"`
		// Settings has only their names, since a value may hold a password.
		Settings []string `json:"settings"`
	}
	running, problems := shell.List(a.Home)
	sessions, rows := []shown{}, [][]string{{"NAME", "PID", "STARTED IN", "WITH"}}
	for _, s := range running {
		settings := append([]string{}, slices.Sorted(maps.Keys(s.Settings))...)
		sessions = append(sessions, shown{s.Name, s.PID, s.Folder, settings})
		rows = append(rows, []string{s.Name, fmt.Sprint(s.PID), snapshot.Clean(s.Folder), strings.Join(settings, " ")})
	}
	if len(running) == 0 && problems == nil && !c.JSON {
		tell("No session is running; 'do navigate URL' starts one.")
		return nil
	}
	return c.report(map[string]any{"sessions": sessions}, figures.Table(rows), problems)
}

type sessionClose struct {
	sessionChoice
}

func (c sessionClose) Run(a *app.App) error {
	session, err := shell.Named(a.Home, c.Session)
	if err != nil {
		return err
	}
	found, err := session.Close()
	if !found {
		tell("There is no such session; 'session list' shows those that are running.")
	}
	a.Sweep()
	return err
}

// sessionServe is what 'do' leaves running.
type sessionServe struct {
	sessionChoice
}

func (c sessionServe) Run(ctx context.Context, a *app.App) error {
	session, err := shell.Named(a.Home, c.Session)
	if err != nil {
		return err
	}
	server, err := session.Claim(os.Stdin, os.Stdout)
	if err != nil {
		return err
	}
	defer server.Close()
	if a, err = appWith(server.Flags); err != nil {
		return err
	}
	a.Command = "do"
	return a.ServeShell(ctx, server.CloseCommand, server.Serve)
}
