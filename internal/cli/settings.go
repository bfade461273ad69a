package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/config"
)

// configError is a config file that cannot be used, which no change of the command line would mend.
type configError struct{ error }

// configResolver gives kong the config file's value of each setting that has no variable. Kong itself puts flags first.
type configResolver struct {
	stored map[string][]string
}

func (*configResolver) Validate(*kong.Application) error { return nil }

func (r *configResolver) Resolve(line *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
	if r.stored == nil {
		if err := r.load(line); err != nil {
			return nil, configError{err}
		}
	}
	values := r.stored[flag.Name]
	if len(values) == 0 || config.InEnvironment(flag) || !slices.Contains(line.Model.Flags, flag) {
		return nil, nil
	}
	if !flag.IsSlice() {
		return values[0], nil
	}
	var items []any
	for _, value := range values {
		for _, item := range kong.SplitEscaped(value, flag.Tag.Sep) {
			items = append(items, item)
		}
	}
	return items, nil
}

// load reads nothing for a command that must work with a damaged file.
func (r *configResolver) load(line *kong.Context) error {
	r.stored = map[string][]string{}
	command := line.Command()
	if command == "version" || strings.HasPrefix(command, "completion") {
		return nil
	}
	home, err := app.StateFolder()
	if err != nil || strings.HasPrefix(command, "config set") || strings.HasPrefix(command, "config unset") || command == "session close" {
		return err
	}
	r.stored, err = app.LoadConfig(config.In(home))
	return err
}

// newApp takes the settings that a line has filled. stored is what the config file has.
// It refuses an empty value, as an unset shell variable leaves, that would widen what may be reached.
func newApp(settings *app.Settings, line *kong.Context, stored map[string][]string) (*app.App, error) {
	switch {
	case len(settings.Only) == 0 && config.Source(line, "only") != config.FromDefault:
		return nil, app.Usage(app.ErrEmptyOnly)
	case len(settings.Deny) == 0 && config.Source(line, "deny") == config.FromFlag:
		return nil, app.Usagef("--deny is empty; name a destination, or leave it out. 'config unset deny' removes a stored list")
	case len(settings.ReadOnly) == 0 && config.Source(line, "read-only") == config.FromFlag, len(settings.Confirm) == 0 && config.Source(line, "confirm") == config.FromFlag:
		return nil, app.Usagef("--read-only or --confirm is empty, and would guard nothing; name a host, or '*' for every host")
	case settings.Proxy == "" && strings.Join(stored["proxy"], "")+os.Getenv("LEANBROWSER_PROXY") != "":
		return nil, app.Usagef("--proxy is empty, and would lift the proxy that is set; give its address, or unset it where it is set")
	}
	// The resolver has refused each command that needs a state folder and has none.
	home, _ := app.StateFolder()
	return &app.App{Settings: settings, Home: home, Command: commandName(line), Source: func(name string) string { return config.Source(line, name) }, Tell: tell}, nil
}
