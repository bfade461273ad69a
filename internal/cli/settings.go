package cli

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/spell"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/config"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// settingsOf returns the flags that every command takes, and that the config file can set.
func settingsOf(model *kong.Application) []*kong.Flag {
	return slices.DeleteFunc(slices.Clone(model.Flags), func(flag *kong.Flag) bool { return len(flag.Envs) == 0 })
}

func settingNamed(model *kong.Application, name string) (*kong.Flag, error) {
	var names []string
	for _, flag := range settingsOf(model) {
		if flag.Name == name {
			return flag, nil
		}
		names = append(names, flag.Name)
	}
	return nil, fmt.Errorf("there is no setting %.40q; the nearest is %s", name, spell.Nearest(name, names))
}

func inEnvironment(flag *kong.Flag) bool {
	return slices.ContainsFunc(flag.Envs, func(name string) bool { return os.Getenv(name) != "" })
}

// isPath tells whether a setting's value names a file or folder. An empty one names none, and a program's bare name is left to PATH.
func isPath(flag *kong.Flag, value string) bool {
	kind := flag.PlaceHolder
	return value != "" && (kind == "DIR" || kind == "FILE" || (kind == "PATH" && filepath.Base(value) != value))
}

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
	if len(values) == 0 || inEnvironment(flag) || !slices.Contains(line.Model.Flags, flag) {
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

// load refuses a file with any fault, since the setting that is misspelt may be a deny.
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
	file := config.In(home)
	if r.stored, err = file.Load(); err != nil {
		return err
	}
	for name, values := range r.stored {
		if _, _, err := parseSettings(line.Model, map[string][]string{name: values}); err != nil {
			return store.Damaged(string(file), err)
		}
	}
	return nil
}

// parseSettings returns the settings as these values would leave them, and the line that set them.
func parseSettings(model *kong.Application, values map[string][]string) (*app.Settings, *kong.Context, error) {
	var args []string
	for name, list := range values {
		flag, err := settingNamed(model, name)
		if err != nil {
			return nil, nil, err
		}
		if len(list) > 1 && !flag.IsSlice() {
			return nil, nil, fmt.Errorf("%s takes one value", name)
		}
		for _, value := range list {
			args = append(args, "--"+name+"="+value)
		}
	}
	settings := new(app.Settings)
	line, err := kong.Must(settings).Parse(args)
	if _, given := values["only"]; err == nil && given && len(settings.Only) == 0 {
		err = errEmptyOnly
	}
	return settings, line, err
}

// source says where a setting's value came from.
func source(line *kong.Context, name string) string {
	for _, step := range line.Path {
		if step.Flag != nil && step.Flag.Name == name {
			if step.Resolved {
				return config.FromFile
			}
			return config.FromFlag
		}
	}
	if flag, err := settingNamed(line.Model, name); err == nil && inEnvironment(flag) {
		return config.FromVariable
	}
	return config.FromDefault
}

// shownSettings returns each setting as it may be shown.
func shownSettings(line *kong.Context) (settings []config.Setting) {
	for _, flag := range settingsOf(line.Model) {
		values, isList := flag.Target.Interface().([]string)
		if !isList {
			values = []string{fmt.Sprint(flag.Target.Interface())}
		}
		var shown []string
		for _, value := range values {
			shown = append(shown, shownValue(flag, value))
		}
		settings = append(settings, config.Setting{Name: flag.Name, Value: strings.Join(shown, ","), Source: source(line, flag.Name), Variable: flag.Envs[0]})
	}
	return settings
}

func shownValue(flag *kong.Flag, value string) string {
	if flag.Tag.Has("secret") && value != "" {
		return "(hidden)"
	}
	if flag.PlaceHolder != "URL" {
		return snapshot.Clean(value)
	}
	// A proxy may be given with no scheme, and its password may hold anything.
	if at := strings.LastIndexByte(value, '@'); at >= 0 {
		scheme := ""
		if u, err := url.Parse(value); err == nil && u.Host != "" {
			scheme = u.Scheme + "://"
		}
		value = scheme + value[at+1:]
	}
	return snapshot.Clean(policy.RedactURL(value))
}

// newApp takes the settings that a line has filled. stored is what the config file has.
// It refuses an empty value, as an unset shell variable leaves, that would widen what may be reached.
func newApp(settings *app.Settings, line *kong.Context, stored map[string][]string) (*app.App, error) {
	switch {
	case len(settings.Only) == 0 && source(line, "only") != config.FromDefault:
		return nil, app.Usage(errEmptyOnly)
	case len(settings.Deny) == 0 && source(line, "deny") == config.FromFlag:
		return nil, app.Usagef("--deny is empty; name a destination, or leave it out. 'config unset deny' removes a stored list")
	case len(settings.ReadOnly) == 0 && source(line, "read-only") == config.FromFlag, len(settings.Confirm) == 0 && source(line, "confirm") == config.FromFlag:
		return nil, app.Usagef("--read-only or --confirm is empty, and would guard nothing; name a host, or '*' for every host")
	case settings.Proxy == "" && strings.Join(stored["proxy"], "")+os.Getenv("LEANBROWSER_PROXY") != "":
		return nil, app.Usagef("--proxy is empty, and would lift the proxy that is set; give its address, or unset it where it is set")
	}
	// The resolver has refused each command that needs a state folder and has none.
	home, _ := app.StateFolder()
	return &app.App{Settings: settings, Home: home, Command: commandName(line), Source: func(name string) string { return source(line, name) }, Tell: tell}, nil
}

var errEmptyOnly = errors.New("--only is empty, which would open every destination; name one, or leave it out. 'config unset only' removes a stored list")
