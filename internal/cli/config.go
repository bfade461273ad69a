package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/config"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

type configCommand struct {
	Show  configShow  `cmd:"" example:"config show" help:"Print each setting, and whether it is a default or came from the config file, a variable or a flag."`
	Set   configSet   `cmd:"" example:"config set allow localhost:3000 localhost:8080" help:"Store a setting in the config file."`
	Unset configUnset `cmd:"" example:"config unset allow" help:"Take a setting out of the config file."`
}

// approvedName is what config calls the addresses that a person has allowed for always.
const approvedName = "approved"

type configShow struct {
	output
}

func (c configShow) Run(a *app.App, line *kong.Context) error {
	approvedFile := config.ApprovedIn(a.Home)
	approved, err := approvedFile.Load()
	if err != nil {
		tell("no address counts as approved: %v", err)
	}
	shown := struct {
		File     config.File       `json:"file"`
		Settings []config.Setting  `json:"settings"`
		Approved []policy.Approval `json:"approved,omitempty"`
	}{config.In(a.Home), shownSettings(line), approved}
	rows := [][]string{{"SETTING", "VALUE", "FROM"}}
	for _, setting := range shown.Settings {
		where := map[string]string{config.FromFile: string(shown.File), config.FromVariable: setting.Variable, config.FromFlag: "--" + setting.Name}[setting.Source]
		rows = append(rows, []string{setting.Name, setting.Value, setting.Source + " " + where})
	}
	for _, approval := range approved {
		rows = append(rows, []string{approvedName, snapshot.Clean(fmt.Sprint(approval.Destination(), " ", approval.Addresses)), "answer " + string(approvedFile)})
	}
	return c.print(shown, figures.Table(rows))
}

type configSet struct {
	Name   string   `arg:"" predictor:"setting" help:"A flag's name, without the dashes."`
	Values []string `arg:"" sep:"none" help:"Its value; several for a list, which they replace."`
}

func (c configSet) Run(ctx context.Context, a *app.App, line *kong.Context) error {
	flag, err := settingNamed(line.Model, settingName(c.Name))
	if err != nil {
		return app.Usage(err)
	}
	file := config.In(a.Home)
	stored, err := file.Load()
	if err != nil {
		return err
	}
	values := c.Values
	if flag.Group.Key == "Network" && strings.Trim(strings.Join(values, ""), ", \t") == "" {
		return app.Usagef("the value is empty, so nothing was stored; 'config unset %s' removes the setting", flag.Name)
	}
	// A relative path would mean something else in each folder that a host starts us in.
	if isPath(flag, values[0]) {
		if values[0], err = filepath.Abs(app.ExpandHome(values[0])); err != nil {
			return err
		}
	}
	// The value is tried with the stored settings, which it may need, and then alone, since one of those may be at fault.
	before := stored[flag.Name]
	stored[flag.Name] = values
	tried, err := trySettings(ctx, *a, line.Model, stored)
	if err != nil {
		tried, err = trySettings(ctx, *a, line.Model, map[string][]string{flag.Name: values})
	}
	if err != nil {
		return app.Usagef("%w; nothing was stored", err)
	}
	parsed, _ := settingNamed(tried.Model, flag.Name)
	var value any = values[0]
	if flag.IsBool() || flag.IsSlice() {
		value = parsed.Target.Interface()
	}
	if err := file.Set(flag.Name, value); err != nil {
		return err
	}
	tell("%s is stored in %s", flag.Name, file)
	if now, isList := value.([]string); isList {
		for _, old := range before {
			if !slices.Contains(now, old) {
				tell("it replaces the earlier list, so %s is no longer in it; give all the values at once", shownValue(flag, old))
			}
		}
	}
	if inEnvironment(flag) {
		tell("%s is set here, and wins over it", flag.Envs[0])
	}
	return nil
}

// trySettings refuses the values that a server would, and returns the line that they make.
func trySettings(ctx context.Context, a app.App, model *kong.Application, values map[string][]string) (line *kong.Context, err error) {
	if a.Settings, line, err = parseSettings(model, values); err != nil {
		return nil, err
	}
	a.Source = func(name string) string { return source(line, name) }
	return line, a.CheckSettings(ctx)
}

// settingName also reads a name as its variable spells it.
func settingName(given string) string {
	return strings.ReplaceAll(strings.TrimPrefix(fold.Name(given), "leanbrowser_"), "_", "-")
}

type configUnset struct {
	Name         string   `arg:"" predictor:"setting" help:"A flag's name, without the dashes; or approved, for the addresses that you have allowed for always."`
	Destinations []string `arg:"" optional:"" sep:"none" help:"After approved, the ones to remove, as HOST:PORT. The default is all."`
}

func (c configUnset) Run(a *app.App, line *kong.Context) error {
	file := config.In(a.Home)
	stored, err := file.Load()
	if err != nil {
		return err
	}
	if _, misplaced := stored[c.Name]; settingName(c.Name) == approvedName && !misplaced {
		if err = config.ApprovedIn(a.Home).Remove(c.Destinations); err == nil {
			tell("a server that is running keeps its approvals until it restarts")
		}
		return err
	} else if len(c.Destinations) > 0 {
		return app.Usagef("unset takes only a setting's name; 'config set %s' with the values to keep shortens a list", c.Name)
	}
	// A name that is no setting can be taken out too, which is how a misspelt one is mended.
	for _, name := range []string{c.Name, settingName(c.Name)} {
		if _, there := stored[name]; there {
			return file.Set(name, nil)
		}
	}
	if _, err := settingNamed(line.Model, settingName(c.Name)); err != nil {
		return app.Usage(err)
	}
	return nil
}
