package cli

import (
	"context"
	"fmt"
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

func (c configShow) Run(a *app.App) error {
	approvedFile := config.ApprovedIn(a.Home)
	approved, err := approvedFile.Load()
	if err != nil {
		tell("no address counts as approved: %v", err)
	}
	shown := struct {
		File     config.File       `json:"file"`
		Settings []config.Setting  `json:"settings"`
		Approved []policy.Approval `json:"approved,omitempty"`
	}{config.In(a.Home), a.ShownSettings(), approved}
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

func (c configSet) Run(ctx context.Context, a *app.App) error {
	change, err := a.PlanChange(ctx, settingName(c.Name), c.Values)
	if err == nil {
		err = change.Make()
	}
	if err != nil {
		return err
	}
	tell("%s is stored in %s", change.Flag.Name, change.File)
	for _, old := range change.Dropped() {
		tell("it replaces the earlier list, so %s is no longer in it; give all the values at once", old)
	}
	if config.InEnvironment(change.Flag) {
		tell("%s is set here, and wins over it", change.Flag.Envs[0])
	}
	return nil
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
	if _, err := config.FlagNamed(line.Model, settingName(c.Name)); err != nil {
		return app.Usage(err)
	}
	return nil
}
