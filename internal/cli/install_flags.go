package cli

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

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

// serverParser reads the flags of the mcp command, and has no --help that would end the program.
func serverParser(f *flags, file *configResolver) (*kong.Kong, error) {
	return kong.New(f, kong.NoDefaultHelp(), kong.Resolvers(file))
}

func withoutCommand(args []string) []string {
	if len(args) > 0 && args[0] == "mcp" {
		return args[1:]
	}
	return args
}

// newServerLine keeps the flags as given, but makes their paths absolute, since a host starts the server in a folder of its own choice.
func newServerLine(given []string) (*serverLine, error) {
	parser, err := serverParser(&flags{}, &configResolver{})
	if err != nil {
		return nil, err
	}
	line, known := &serverLine{}, map[string]*kong.Flag{}
	for _, flag := range parser.Model.Flags {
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
		if isPath(flag, value) && !filepath.IsAbs(expandHome(value)) {
			if value, err = filepath.Abs(value); err != nil {
				return nil, err
			}
		}
		args[i], shown[i], hasTools = prefix+value, prefix+shownValue(flag, value), hasTools || name == "--tools"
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

// vetServerArgs goes through a server's start, up to where it would read its first request.
func vetServerArgs(ctx context.Context, args []string) error {
	var f flags
	file := new(configResolver)
	parser, err := serverParser(&f, file)
	if err != nil {
		return err
	}
	if f.parsed, err = parser.Parse(withoutCommand(args)); err != nil {
		return err
	}
	if err := f.keepLimits(file.stored); err != nil {
		return err
	}
	return f.vet(ctx)
}
