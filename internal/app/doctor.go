package app

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"

	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/judge"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/model"
	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/doctor"
	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/install"
)

// Machine is where this user's hosts are looked for.
func (a *App) Machine() (install.Machine, error) {
	home, err := os.UserHomeDir()
	return install.Machine{OS: runtime.GOOS, Home: home, State: a.Home, Getenv: func(name string) string { return ExpandHome(os.Getenv(name)) }}, err
}

// Diagnose runs the checks of the browser, and then each feature's. checkArgs checks the server's arguments in a host's config.
func (a *App) Diagnose(ctx context.Context, checkArgs func(ctx context.Context, args []string) error) (*doctor.Report, error) {
	options, err := a.options()
	if err = cmp.Or(err, a.addAttachment(&options)); err != nil {
		return nil, err
	}
	report := doctor.Run(ctx, options)

	place, err := a.Vault().KeyPlace()
	if err == nil {
		_, err = a.Vault().Secrets()
	}
	report.Add("vault", place, err)

	if machine, err := a.Machine(); err != nil {
		report.Add("hosts", "not checked: "+err.Error(), nil)
	} else {
		self, _ := os.Executable()
		for _, finding := range machine.Inspect(self, func(args []string) error { return checkArgs(ctx, args) }) {
			report.Add(finding.Name, finding.Detail, finding.Err)
		}
	}

	// Only settings that cannot work are a failure. A judge that does not answer now may be running later.
	switch j, err := a.Judge(); {
	case errors.Is(err, judge.ErrNone), errors.Is(err, model.ErrStopped):
		report.Add("judge", "only goals need one, and "+err.Error(), nil)
	case err != nil:
		report.Add("judge", "", err)
	case !j.Local():
		report.Add("judge", j.Describe(ctx).String()+" (not contacted)", nil)
	default:
		report.Add("judge", j.Describe(ctx).String(), nil)
	}
	return report, nil
}
