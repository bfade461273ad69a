package cli

import (
	"bufio"
	"context"
	"os"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
)

type loginCommand struct {
	Name         string `arg:"" predictor:"site" help:"A site of 'site add'."`
	As           string `default:"default" placeholder:"ACCOUNT" help:"A name for this login, to keep several."`
	StorageState string `placeholder:"FILE" predictor:"file" help:"Import Playwright's storage state, and open no window."`
}

func (c loginCommand) Run(ctx context.Context, a *app.App) error {
	if name, account, both := strings.Cut(c.Name, "/"); both && c.As == "default" {
		c.Name, c.As = name, account
	}
	login, err := a.Login(ctx, c.Name, c.As, c.StorageState, c.awaitEnter)
	if err == nil {
		tell("Saved %s/%s. Use it with --site %[1]s/%[3]s", c.Name, describeLogin(login), c.As)
	}
	return err
}

// awaitEnter returns a channel that closes when the person presses Enter.
func (c loginCommand) awaitEnter() <-chan struct{} {
	tell("Sign in to %s in the window. Then press Enter here, or close the window.", c.Name)
	entered := make(chan struct{})
	// A read of standard input cannot be cancelled; it ends with the process.
	go func() {
		if _, err := bufio.NewReader(os.Stdin).ReadString('\n'); err == nil {
			close(entered)
		}
	}()
	return entered
}
