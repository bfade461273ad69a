package cli

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/config"
	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/install"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
)

// serverLine is the command line that install registers.
type serverLine struct {
	install.Server
	// shown is Args without the secret values.
	shown []string
	notes []string
}

func withoutCommand(args []string) []string {
	if len(args) > 0 && args[0] == "mcp" {
		return args[1:]
	}
	return args
}

// newServerLine keeps the flags as given, but makes their paths absolute, since a host starts the server in a folder of its own choice.
func newServerLine(model *kong.Application, given []string) (_ *serverLine, err error) {
	line, known := &serverLine{}, map[string]*kong.Flag{}
	for _, flag := range config.Flags(model) {
		known["--"+flag.Name], line.Variables = flag, append(line.Variables, flag.Envs...)
	}
	args := slices.Concat([]string{"mcp"}, withoutCommand(given))
	shown, hasTools := slices.Clone(args), false
	for i := 0; i < len(args); i++ {
		name, value, joined := strings.Cut(args[i], "=")
		flag, prefix := known[name], name+"="
		if flag == nil || flag.IsBool() || (!joined && (i+1 == len(args) || strings.HasPrefix(args[i+1], "--"))) {
			continue
		}
		if !joined {
			i++
			prefix, value = "", args[i]
		}
		// A leading ~ is left to the server.
		if config.IsPath(flag, value) && !filepath.IsAbs(app.ExpandHome(value)) {
			if value, err = filepath.Abs(value); err != nil {
				return nil, err
			}
		}
		args[i], shown[i], hasTools = prefix+value, prefix+config.Shown(flag, value), hasTools || name == "--tools"
		if shown[i] != args[i] {
			line.notes = append(line.notes, "The value of "+name+" is plain text in each config, and in the list of processes.")
		}
	}
	if !hasTools {
		args, shown = slices.Insert(args, 1, "--tools", tools.Flows), slices.Insert(shown, 1, "--tools", tools.Flows)
	}
	line.Args, line.shown = args, shown
	return line, nil
}

// checkServerArgs goes through a server's start, up to where it would read its first request.
func checkServerArgs(ctx context.Context, args []string) error {
	server, err := appWith(withoutCommand(args))
	if err != nil {
		return err
	}
	return server.CheckSettings(ctx)
}

// appWith takes its settings from these flags, the variables and the config file.
func appWith(flags []string) (*app.App, error) {
	settings, file := new(app.Settings), new(configResolver)
	// A --help would end the program.
	line, err := kong.Must(settings, kong.NoDefaultHelp(), kong.Resolvers(file)).Parse(flags)
	if err != nil {
		return nil, err
	}
	return newApp(settings, line, file.stored)
}
