package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/login/sites"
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
	book := a.Sites()
	site, err := book.Site(c.Name)
	if err == nil {
		err = book.CheckSave(site, c.As)
	}
	if err != nil {
		return err
	}
	var state *browser.StorageState
	if c.StorageState != "" {
		state, err = importState(app.ExpandHome(c.StorageState))
	} else {
		state, err = a.SignIn(ctx, site, c.awaitEnter)
	}
	if err != nil {
		return err
	}
	login, err := book.SaveLogin(site, c.As, state)
	if err == nil {
		tell("Saved %s/%s. Use it with --site %[1]s/%[3]s", site.Name, describeLogin(login), c.As)
	}
	return err
}

func importState(path string) (*browser.StorageState, error) {
	text, err := store.ReadText(path, sites.MaxStateBytes)
	if err != nil {
		return nil, err
	}
	state, leftOut, err := sites.ParseState(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, part := range leftOut {
		tell("%s is not kept", part)
	}
	tell("%s holds the login as plain text; delete it if you no longer need it.", path)
	return state, nil
}

// awaitEnter returns word that the person has signed in.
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
