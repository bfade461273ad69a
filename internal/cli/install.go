package cli

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/config"
	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/install"
)

// hostChoice is what install and uninstall both take.
type hostChoice struct {
	Hosts   words `arg:"" optional:"" name:"hosts" predictor:"host" help:"Any of claude-desktop, claude-code, codex, cursor, vscode and gemini. The default is all that are found."`
	Project bool  `env:"LEANBROWSER_PROJECT" help:"Use the configs of the project in the working folder, not the user's."`
	DryRun  bool  `env:"LEANBROWSER_DRY_RUN" help:"Say what would change, and change nothing."`
	output
}

type installCommand struct {
	hostChoice
}

func (c installCommand) Run(ctx context.Context, a *app.App, line *kong.Context) error {
	var given []string
	c.Hosts, given = c.Hosts.cut(line)
	if a.Dev && a.Source("dev") == config.FromFlag {
		given = slices.Concat([]string{"--dev"}, withoutCommand(given))
	}
	for _, flag := range config.Flags(line.Model) {
		if flag.Name != "dev" && a.Source(flag.Name) == config.FromFlag {
			return app.Usagef("--%s is for the server, so it goes after --, as in: install -- --%[1]s …", flag.Name)
		}
	}
	machine, err := c.machine(a)
	if err != nil {
		return err
	}
	server, err := newServerLine(line.Model, given)
	if err == nil {
		err = checkServerArgs(ctx, server.Args)
	}
	if err != nil {
		return app.Usagef("the server's flags: %w", err)
	}
	if server.Command, err = install.OwnPath(); err != nil {
		return err
	}
	report, err := machine.Install(ctx, c.Hosts, server.Server, c.DryRun)
	if err != nil {
		return err
	}
	report.Notes = slices.Concat([]string{"The server's command: " + report.Command + " " + strings.Join(server.shown, " ")}, server.notes, report.Notes)
	return c.report(report, report.String(), report.Err())
}

// machine checks the hosts' names, which it puts into their usual form.
func (c *hostChoice) machine(a *app.App) (install.Machine, error) {
	machine, err := a.Machine()
	if err == nil && c.Project {
		machine.Project, err = os.Getwd()
	}
	if err != nil {
		return machine, err
	}
	c.Hosts = strings.Fields(strings.NewReplacer(",", " ", "_", "-").Replace(fold.Name(strings.Join(c.Hosts, " "))))
	if err := machine.Check(c.Hosts); err != nil {
		return machine, app.Usage(err)
	}
	return machine, nil
}
