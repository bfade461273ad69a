package app

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/config"
)

// editable are the only settings that a page may change. None names a program, a file or a folder,
// or decides who can read a stored secret, so a new setting is shut until it is known to be of that kind.
var editable = []string{
	"authority", "allow", "dev", "only", "deny", "read-only", "confirm", "no-ask", "proxy",
	"headed", "viewport", "user-agent", "profile", "idle", "redact", "no-guards", "no-journal", "tools", "site",
	"searxng-url", "judge-url", "llama-url", "judge-model", "judge-price", "judge-bar",
}

// whyShut is empty for a setting that a page may change.
func whyShut(flag *kong.Flag) string {
	switch {
	case !slices.Contains(editable, flag.Name):
		return "it can run a program, reach your files or expose a secret"
	case flag.Group.Key == "Judge" && flag.PlaceHolder == "URL" && os.Getenv("LEANBROWSER_JUDGE_KEY") != "":
		return "LEANBROWSER_JUDGE_KEY would be sent to the new address"
	}
	return ""
}

// PageSetting is a setting as a page may know it.
type PageSetting struct {
	config.Setting
	Group   string   `json:"group"`
	Help    string   `json:"help"`
	IsList  bool     `json:"is_list"`
	Choices []string `json:"choices"`
	// Stored is what the config file has, or nil. Hidden means that a part of it is left out.
	Stored []string `json:"stored"`
	Hidden bool     `json:"hidden"`
	// Shut says why a page may not change it.
	Shut string `json:"shut"`
}

// PageSettings lists the settings as the config file now leaves them.
func (a *App) PageSettings() ([]PageSetting, error) {
	stored, err := LoadConfig(config.In(a.Home))
	if err != nil {
		return nil, err
	}
	return a.pageSettings(stored)
}

func (a *App) pageSettings(stored map[string][]string) (settings []PageSetting, _ error) {
	now, err := a.withStored(stored)
	if err != nil {
		return nil, err
	}
	for _, flag := range config.Flags(now.model()) {
		s := PageSetting{Setting: now.shown(flag), Group: flag.Group.Key, Help: flag.Help, IsList: flag.IsSlice(), Stored: config.AllShown(flag, stored[flag.Name]), Shut: whyShut(flag)}
		if flag.PlaceHolder == "COMMAND" {
			s.Value = withoutArguments(s.Value)
			for i := range s.Stored {
				s.Stored[i] = withoutArguments(s.Stored[i])
			}
		}
		if s.Hidden = !slices.Equal(s.Stored, stored[flag.Name]); flag.IsBool() {
			s.Choices = []string{"true", "false"}
		} else if flag.Enum != "" {
			s.Choices = flag.EnumSlice()
		}
		settings = append(settings, s)
	}
	return settings, nil
}

// withoutArguments keeps a command's first word, as an argument may be a key.
func withoutArguments(command string) string {
	if words := strings.Fields(command); len(words) > 1 {
		return words[0] + " " + config.Elided
	}
	return command
}

// PageChange is a Change, with its setting as it is and as it would be.
type PageChange struct {
	*Change `json:"-"`
	Before  PageSetting `json:"before"`
	After   PageSetting `json:"after"`
	// Same means that the file has these values already.
	Same bool `json:"same"`
}

// PlanPageChange is PlanChange for a page, which may change only some settings, and has not seen all of their values.
func (a *App) PlanPageChange(ctx context.Context, name string, values []string) (*PageChange, error) {
	flag, err := config.FlagNamed(a.model(), name)
	if err != nil {
		return nil, err
	}
	if why := whyShut(flag); why != "" {
		return nil, fmt.Errorf("%s cannot be changed from a page, since %s; use 'leanbrowser-mcp config set %s'", name, why, name)
	}
	stored, err := LoadConfig(config.In(a.Home))
	if err != nil {
		return nil, err
	}
	if values, err = keepHidden(flag, stored[name], values); err != nil {
		return nil, err
	}
	change, err := a.PlanChange(ctx, name, values)
	if err != nil {
		return nil, err
	}
	planned := &PageChange{Change: change, Same: slices.Equal(change.before, change.after)}
	if planned.Before, err = a.pageSetting(stored, name); err != nil {
		return nil, err
	}
	stored[name] = change.after
	planned.After, err = a.pageSetting(stored, name)
	return planned, err
}

func (a *App) pageSetting(stored map[string][]string, name string) (PageSetting, error) {
	all, err := a.pageSettings(stored)
	if err != nil {
		return PageSetting{}, err
	}
	return all[slices.IndexFunc(all, func(s PageSetting) bool { return s.Name == name })], nil
}

// keepHidden takes a value that comes back as it was shown for the stored one. It refuses an edit that would
// lose the hidden part, and never carries that part over, which would send a password to another address.
func keepHidden(flag *kong.Flag, stored, values []string) ([]string, error) {
	hides := func(values []string) bool { return !slices.Equal(config.AllShown(flag, values), values) }
	switch {
	case values == nil || flag.PlaceHolder != "URL":
		return values, nil
	case stored != nil && slices.Equal(values, config.AllShown(flag, stored)):
		return stored, nil
	case strings.Contains(strings.Join(values, ""), config.Elided) || (hides(stored) && !hides(values)):
		return nil, fmt.Errorf("the stored %s has a password or token that is not shown, and this would lose it, so nothing was stored; type the whole address with it, or remove the setting first", flag.Name)
	}
	return values, nil
}
