package cli

import "context"

type uninstallCommand struct {
	hostChoice
}

func (c uninstallCommand) Run(ctx context.Context, f *flags) error {
	machine, err := c.machine(f)
	if err != nil {
		return err
	}
	report, err := machine.Uninstall(ctx, c.Hosts, c.DryRun)
	if err != nil {
		return err
	}
	return c.printChanges(report)
}
