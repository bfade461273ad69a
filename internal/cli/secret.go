package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/login/vault"
)

type secretCommand struct {
	Set  secretSet    `cmd:"" example:"secret set shop-password --origin https://shop.example" help:"Store a value that an agent can type by name but never see. It is read from a hidden prompt, or from standard input."`
	List secretList   `cmd:"" example:"secret list" help:"List the secrets' names and origins."`
	Rm   secretRemove `cmd:"" example:"secret rm shop-password" help:"Delete a secret."`
}

type secretSet struct {
	Name string `arg:"" help:"What a type step calls it."`
	// Stray catches a value given as an argument, which kong's own refusal would print.
	Stray  []string `arg:"" optional:"" hidden:""`
	Origin []string `placeholder:"ORIGIN" help:"The site whose frames may receive it, as in https://example.com. Required; repeatable."`
	TOTP   bool     `name:"totp" help:"The value is a setup key or an otpauth:// address, and its current code is typed."`
}

func (c secretSet) Run(ctx context.Context, a *app.App) error {
	if len(c.Stray) > 0 || strings.Contains(c.Name, "=") {
		return app.Usagef("the value is never taken from arguments, which other programs and the shell's history can read; give only the name, and enter the value when asked")
	}
	secret, err := vault.NewSecret(c.Name, c.Origin, c.TOTP)
	if err != nil {
		return app.Usage(err)
	}
	value, err := readSecret(ctx, c.Name)
	if err == nil {
		err = a.Vault().SetSecret(secret, value)
	}
	if err == nil {
		tell("%s is stored, for %s only", c.Name, strings.Join(secret.Origins, ", "))
	}
	return err
}

// readSecret asks at a terminal, and otherwise takes all input but its last line endings.
func readSecret(ctx context.Context, name string) (string, error) {
	read := func() ([]byte, error) { return io.ReadAll(io.LimitReader(os.Stdin, 4*vault.MaxSecretBytes)) }
	if input := int(os.Stdin.Fd()); term.IsTerminal(input) {
		// The echo is off before the prompt shows, and on again however the read ends.
		state, err := term.MakeRaw(input)
		if err != nil {
			return "", err
		}
		defer term.Restore(input, state) //nolint:errcheck // nothing more can be done for it
		read = func() ([]byte, error) {
			line, err := term.NewTerminal(struct {
				io.Reader
				io.Writer
			}{os.Stdin, os.Stderr}, "").ReadPassword("Value of " + name + " (not shown): ")
			return []byte(line), err
		}
	}
	data, err := readUnlessInterrupted(ctx, read)
	if errors.Is(err, errInterrupted) || errors.Is(err, io.EOF) {
		return "", errors.New("interrupted; nothing was stored")
	} else if err != nil {
		return "", err
	}
	value, err := store.Text(data)
	return strings.TrimRight(value, "\n"), err
}

type secretList struct {
	output
}

func (c secretList) Run(a *app.App) error {
	secrets, problems := a.Vault().Secrets()
	rows := [][]string{{"NAME", "KIND", "AGE", "ORIGINS"}}
	for _, secret := range secrets {
		kind := "text"
		if secret.TOTP {
			kind = "totp"
		}
		rows = append(rows, []string{secret.Name, kind, roughDuration(time.Since(secret.Saved)), strings.Join(secret.Origins, ", ")})
	}
	if len(secrets) == 0 && problems == nil && !c.JSON {
		tell("There are no secrets; store one with 'secret set NAME --origin ORIGIN'.")
		return nil
	}
	return c.report(map[string]any{"secrets": secrets}, figures.Table(rows), problems)
}

type secretRemove struct {
	Name string `arg:"" predictor:"secret" help:"The secret."`
}

func (c secretRemove) Run(a *app.App) error { return a.Vault().RemoveSecret(c.Name) }
