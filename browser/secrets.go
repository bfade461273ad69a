package browser

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

// SecretStore holds the values that a type or dialog step can name.
type SecretStore interface {
	// List returns every secret's name and origins. With an error it may still return some.
	List() ([]SecretName, error)
	// Value returns what to type now. It is also asked when Chrome starts, so that replies can hide the value.
	Value(name string) (string, error)
}

// SecretName is what a model may know of a secret.
type SecretName struct {
	Name string `json:"name"`
	// Origins, such as https://example.com, are the only ones whose frames it is typed into.
	Origins []string `json:"origins"`
}

func (s SecretName) isFor(origin string) bool {
	return slices.ContainsFunc(s.Origins, func(given string) bool {
		allowed, err := policy.Origin(given)
		return err == nil && allowed == origin
	})
}

func (b *Browser) secretNames() (names []SecretName, problem string) {
	if b.options.Secrets == nil {
		return []SecretName{}, ""
	}
	names, err := b.options.Secrets.List()
	if err != nil {
		problem = err.Error()
	}
	return append([]SecretName{}, names...), problem
}

func checkType(s Step) error {
	if s.Secret != "" && s.Text != "" {
		return fail(code.InvalidParams, "give text or secret, not both")
	}
	return nil
}

// lockedAfter tells a store that is locked, and would keep the start waiting once for each secret, from one damaged value.
const lockedAfter = time.Second

// hideSecrets keeps the stored values out of replies, since a page may show one that an earlier run typed.
func (b *Browser) hideSecrets() {
	names, _ := b.secretNames()
	for _, secret := range names {
		// The step that needs a secret says why it cannot be read.
		asked := time.Now()
		if value, err := b.options.Secrets.Value(secret.Name); err == nil {
			b.secrets.addStored(value)
		} else if time.Since(asked) > lockedAfter {
			return
		}
	}
}

// namedSecret returns the step's secret, without its value.
func (a *attempt) namedSecret() (SecretName, error) {
	secrets, problem := a.secretNames()
	var names []string
	for _, secret := range secrets {
		if secret.Name == a.step.Secret {
			return secret, nil
		}
		names = append(names, secret.Name)
	}
	// The name is not repeated: it may be a password in the wrong place.
	advice := "the operator stores one with 'leanbrowser-mcp secret set NAME --origin ORIGIN'"
	if len(names) > 0 {
		advice = "the names are " + strings.Join(names[:min(len(names), 20)], ", ")
	}
	return SecretName{}, fail(code.NotFound, "no stored secret has that name; %s", strings.TrimSuffix(advice+"; "+problem, "; "))
}

// secretFor returns what to type, if the field's frame may have it.
func (a *attempt) secretFor(ctx context.Context, secret SecretName, field chrome.Field) (string, error) {
	ctx, cancel := a.ask(ctx)
	defer cancel()
	origin, err := field.Node.Origin(ctx)
	if err != nil {
		return "", err
	}
	if !secret.isFor(origin) {
		return "", fail(code.NotPermitted, "the secret %s is only for %s, and this field is in a frame of %s; nothing was typed", secret.Name, strings.Join(secret.Origins, ", "), a.quote(origin))
	}
	if field.Kind == chrome.StepperField {
		return "", fail(code.NotActionable, "%s is a slider, which cannot take a secret", a.label(a.step))
	}
	return a.secretValue(secret)
}

// secretValue reads a secret, which replies then hide.
func (a *attempt) secretValue(secret SecretName) (string, error) {
	value, err := a.options.Secrets.Value(secret.Name)
	if err != nil {
		return "", fail(code.NotPermitted, "the secret %s cannot be read: %v", secret.Name, err)
	}
	a.secrets.Keep(value)
	if err := a.admitSecret(); err != nil {
		return "", err
	}
	return value, nil
}

// enterSecret gives a field its secret whole, or a row of boxes one character each.
func (a *attempt) enterSecret(ctx context.Context, field chrome.Field, value string) error {
	parts := []string{value}
	if field.Kind == chrome.BoxesField {
		parts = strings.Split(value, "")
	}
	for places, part := range parts {
		if places > 0 {
			if err := a.tab.NextFrame(ctx); err != nil {
				return err
			}
		}
		if taken, err := field.Node.InsertSecret(ctx, part, places); err != nil {
			return err
		} else if !taken {
			return fail(code.ValueRejected, "%s did not take the secret, or lost the focus first", a.label(a.step))
		}
	}
	return nil
}

// coverSecrets hides from a picture what replies would hide, once a secret is known.
func (c *call) coverSecrets(ctx context.Context, scope chrome.Scope) (uncover func(), err error) {
	if c.secrets.Empty() {
		return func() {}, nil
	}
	// Reading puts the script into each frame.
	if _, _, err := c.read(ctx, scope); err != nil {
		return func() {}, err
	}
	return c.tab.CoverSecrets(ctx, c.holdsSecret)
}
