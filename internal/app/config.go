package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/config"
)

// ErrEmptyOnly refuses an empty list, as an unset shell variable leaves.
var ErrEmptyOnly = errors.New("--only is empty, which would open every destination; name one, or leave it out. 'config unset only' removes a stored list")

// ParseSettings returns the settings as these values and the variables would leave them, and the line that set them.
func ParseSettings(values map[string][]string) (*Settings, *kong.Context, error) {
	settings := new(Settings)
	parser := kong.Must(settings)
	var args []string
	for name, list := range values {
		flag, err := config.FlagNamed(parser.Model, name)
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
	line, err := parser.Parse(args)
	if _, given := values["only"]; err == nil && given && len(settings.Only) == 0 {
		err = ErrEmptyOnly
	}
	return settings, line, err
}

// LoadConfig refuses a file with any fault, since the setting that is misspelt may be a deny.
func LoadConfig(file config.File) (map[string][]string, error) {
	stored, err := file.Load()
	for name, values := range stored {
		if _, _, err := ParseSettings(map[string][]string{name: values}); err != nil {
			return nil, store.Damaged(string(file), err)
		}
	}
	return stored, err
}

// model has a flag for each setting, whose target is a copy of its value.
func (a *App) model() *kong.Application { return kong.Must(new(*a.Settings)).Model }

// ShownSettings returns each setting as it may be shown.
func (a *App) ShownSettings() (settings []config.Setting) {
	for _, flag := range config.Flags(a.model()) {
		settings = append(settings, a.shown(flag))
	}
	return settings
}

func (a *App) shown(flag *kong.Flag) config.Setting {
	return config.Setting{Name: flag.Name, Value: strings.Join(config.AllShown(flag, config.Values(flag)), ","), Source: a.Source(flag.Name), Variable: flag.Envs[0]}
}

// Reloaded is the app that the same command would make with the config file as it is now.
func (a *App) Reloaded() (*App, error) {
	stored, err := LoadConfig(config.In(a.Home))
	if err != nil {
		return nil, err
	}
	return a.withStored(stored)
}

// overridden tells whether a flag or a variable wins over what the config file says of a setting.
func (a *App) overridden(name string) bool {
	return a.Source(name) == config.FromFlag || a.Source(name) == config.FromVariable
}

func (a *App) withStored(stored map[string][]string) (*App, error) {
	stored = maps.Clone(stored)
	maps.DeleteFunc(stored, func(name string, values []string) bool { return a.overridden(name) || len(values) == 0 })
	settings, line, err := ParseSettings(stored)
	if err != nil {
		return nil, err
	}
	sources, own := map[string]string{}, config.Flags(a.model())
	for i, flag := range config.Flags(line.Model) {
		if sources[flag.Name] = config.FromDefault; a.overridden(flag.Name) {
			sources[flag.Name] = a.Source(flag.Name)
			flag.Target.Set(own[i].Target)
		} else if stored[flag.Name] != nil {
			sources[flag.Name] = config.FromFile
		}
	}
	next := *a
	next.Settings, next.Source = settings, func(name string) string { return sources[name] }
	return &next, nil
}

// Change is one of the config file that has been checked, and is not made yet.
type Change struct {
	Flag *kong.Flag
	File config.File
	// before and after are what the file holds, which is nil for nothing. value is after as it is written.
	before, after []string
	value         any
}

// PlanChange checks new values for a setting. With nil, the change takes it out of the file.
func (a *App) PlanChange(ctx context.Context, name string, values []string) (*Change, error) {
	flag, err := config.FlagNamed(a.model(), name)
	if err != nil {
		return nil, Usage(err)
	}
	change := &Change{Flag: flag, File: config.In(a.Home)}
	stored, err := change.File.Load()
	if change.before = stored[name]; err != nil || values == nil {
		return change, err
	}
	if len(values) == 0 || (flag.Group.Key == "Network" && strings.Trim(strings.Join(values, ""), ", \t") == "") {
		return nil, Usagef("the value is empty, so nothing was stored; 'config unset %s' removes the setting", name)
	}
	// A relative path would mean something else in each folder that a host starts us in.
	if config.IsPath(flag, values[0]) {
		if values[0], err = filepath.Abs(ExpandHome(values[0])); err != nil {
			return nil, err
		}
	}
	// The value is tried with the stored settings, which it may need, and then alone, since one of those may be at fault.
	stored[name] = values
	tried, err := a.trySettings(ctx, stored)
	if err != nil {
		tried, err = a.trySettings(ctx, map[string][]string{name: values})
	}
	if err != nil {
		return nil, Usagef("%w; nothing was stored", err)
	}
	parsed, _ := config.FlagNamed(tried.Model, name)
	if change.after, change.value = values, values[0]; flag.IsBool() || flag.IsSlice() {
		change.after, change.value = config.Values(parsed), parsed.Target.Interface()
	}
	return change, nil
}

// trySettings refuses the values that a server or a goal would, and returns the line that they make.
func (a *App) trySettings(ctx context.Context, values map[string][]string) (line *kong.Context, err error) {
	trial := *a
	if trial.Settings, line, err = ParseSettings(values); err != nil {
		return nil, err
	}
	trial.Source = func(name string) string { return config.Source(line, name) }
	if _, err := trial.Judge(); errors.As(err, new(UsageError)) && namesJudge(line, values) {
		return nil, err
	}
	return line, trial.CheckSettings(ctx)
}

// namesJudge tells whether any of the values is one of the judge's settings.
func namesJudge(line *kong.Context, values map[string][]string) bool {
	return slices.ContainsFunc(config.Flags(line.Model), func(flag *kong.Flag) bool { return flag.Group.Key == "Judge" && values[flag.Name] != nil })
}

// Dropped are the items of a list that the change would replace, as they may be shown.
func (c *Change) Dropped() []string {
	if !c.Flag.IsSlice() {
		return nil
	}
	return config.AllShown(c.Flag, slices.DeleteFunc(slices.Clone(c.before), func(old string) bool { return slices.Contains(c.after, old) }))
}

// Make writes the file.
func (c *Change) Make() error {
	if c.before == nil && c.after == nil {
		return nil
	}
	return c.File.Set(c.Flag.Name, c.value)
}
