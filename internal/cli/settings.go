package cli

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/spell"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/config"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// settingsOf returns the flags that every command takes, and that the config file can set.
func settingsOf(app *kong.Application) []*kong.Flag {
	return slices.DeleteFunc(slices.Clone(app.Flags), func(flag *kong.Flag) bool { return len(flag.Envs) == 0 })
}

func settingNamed(app *kong.Application, name string) (*kong.Flag, error) {
	var names []string
	for _, flag := range settingsOf(app) {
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
	home, err := stateFolder()
	if err != nil || strings.HasPrefix(command, "config set") || strings.HasPrefix(command, "config unset") {
		return err
	}
	file := config.In(home)
	if r.stored, err = file.Load(); err != nil {
		return err
	}
	for name, values := range r.stored {
		if _, err := parseSettings(line.Model, map[string][]string{name: values}); err != nil {
			return store.Damaged(string(file), err)
		}
	}
	return nil
}

// parseSettings returns the flags as these settings would leave them.
func parseSettings(app *kong.Application, settings map[string][]string) (*flags, error) {
	var args []string
	for name, values := range settings {
		flag, err := settingNamed(app, name)
		if err != nil {
			return nil, err
		}
		if len(values) > 1 && !flag.IsSlice() {
			return nil, fmt.Errorf("%s takes one value", name)
		}
		for _, value := range values {
			args = append(args, "--"+name+"="+value)
		}
	}
	f := new(flags)
	var err error
	if f.parsed, err = kong.Must(f).Parse(args); err != nil {
		return f, err
	}
	if _, given := settings["only"]; given && len(f.Only) == 0 {
		return f, errEmptyOnly
	}
	return f, nil
}

// source says where a setting's value came from.
func (f *flags) source(name string) string {
	for _, step := range f.parsed.Path {
		if step.Flag != nil && step.Flag.Name == name {
			if step.Resolved {
				return config.FromFile
			}
			return config.FromFlag
		}
	}
	if flag, err := settingNamed(f.parsed.Model, name); err == nil && inEnvironment(flag) {
		return config.FromVariable
	}
	return config.FromDefault
}

// settings returns each one as it may be shown.
func (f *flags) settings() (settings []config.Setting) {
	for _, flag := range settingsOf(f.parsed.Model) {
		values, isList := flag.Target.Interface().([]string)
		if !isList {
			values = []string{fmt.Sprint(flag.Target.Interface())}
		}
		var shown []string
		for _, value := range values {
			shown = append(shown, shownValue(flag, value))
		}
		settings = append(settings, config.Setting{Name: flag.Name, Value: strings.Join(shown, ","), Source: f.source(flag.Name), Variable: flag.Envs[0]})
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
