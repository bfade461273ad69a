package vault

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

// MaxSecretBytes is the longest value that can be stored.
const MaxSecretBytes = 16 << 10

var secretFormat = store.Format{Name: "secret", Version: 1}

// Secret is all of a secret but its value.
type Secret struct {
	Name    string   `json:"name"`
	Origins []string `json:"origins"`
	// TOTP means that the value is a seed, and that its current code is typed.
	TOTP  bool      `json:"totp"`
	Saved time.Time `json:"saved"`
}

type secretFile struct {
	Secret
	Value Sealed `json:"value"`
}

func (s Secret) label() string { return fmt.Sprintf("secret %q %q %t", s.Name, s.Origins, s.TOTP) }

func (v *Vault) secretsDir() string { return filepath.Join(v.home, "secrets") }

func (v *Vault) secretPath(name string) (string, error) {
	return filepath.Join(v.secretsDir(), name+".json"), store.CheckName("secret", name)
}

// NewSecret checks a name and origins, so that they can be refused before a value is asked for.
func NewSecret(name string, origins []string, totp bool) (Secret, error) {
	secret := Secret{Name: name, TOTP: totp}
	for _, given := range origins {
		origin, err := policy.Origin(given)
		if err != nil {
			return secret, fmt.Errorf("--origin: %w", err)
		}
		if !slices.Contains(secret.Origins, origin) {
			secret.Origins = append(secret.Origins, origin)
		}
	}
	if len(secret.Origins) == 0 {
		return secret, errors.New("--origin is missing; give the site that may receive the secret, as in https://example.com")
	}
	return secret, store.CheckName("secret", name)
}

// SetSecret stores a value, in the place of any earlier one of that name.
func (v *Vault) SetSecret(secret Secret, value string) error {
	switch {
	case strings.TrimSpace(value) == "":
		return errors.New("the value is empty, so nothing was stored")
	case len(value) > MaxSecretBytes:
		return fmt.Errorf("the value is longer than the limit of %d KiB", MaxSecretBytes>>10)
	case strings.ContainsFunc(value, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }):
		return errors.New("the value holds a control character, which cannot be typed; enter it again")
	case secret.TOTP:
		if _, err := totpCode(value, time.Now()); err != nil {
			return err
		}
	}
	path, err := v.secretPath(secret.Name)
	if err != nil {
		return err
	}
	secret.Saved = time.Now().UTC().Truncate(time.Second)
	sealed, err := v.Seal([]byte(value), secret.label())
	if err != nil {
		return err
	}
	return store.Save(secretFormat, path, secretFile{secret, sealed})
}

func (v *Vault) loadSecret(name string) (file secretFile, path string, err error) {
	if path, err = v.secretPath(name); err == nil {
		err = secretFormat.Load(path, &file)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = noSecret(name)
	case err == nil && (file.Name != name || len(file.Origins) == 0):
		err = store.Damaged(path, "its name or origins are not those that it was stored with")
	}
	return file, path, err
}

func noSecret(name string) error {
	return fmt.Errorf("there is no secret %q; 'secret list' shows them", name)
}

// Secrets returns those that can be read, and an error for the others. It needs no key.
func (v *Vault) Secrets() ([]Secret, error) {
	names, problems := store.Names(v.secretsDir(), ".json")
	secrets := []Secret{}
	for _, name := range names {
		if file, _, err := v.loadSecret(name); err != nil {
			problems = errors.Join(problems, err)
		} else {
			secrets = append(secrets, file.Secret)
		}
	}
	return secrets, problems
}

// RemoveSecret deletes one.
func (v *Vault) RemoveSecret(name string) error {
	path, err := v.secretPath(name)
	if err == nil {
		err = store.Remove(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return noSecret(name)
	}
	return err
}

// List implements browser.SecretStore.
func (v *Vault) List() (names []browser.SecretName, err error) {
	secrets, err := v.Secrets()
	for _, secret := range secrets {
		names = append(names, browser.SecretName{Name: secret.Name, Origins: secret.Origins})
	}
	return names, err
}

// Value implements browser.SecretStore. For a TOTP seed it is the code of this moment.
func (v *Vault) Value(name string) (string, error) {
	file, path, err := v.loadSecret(name)
	if err != nil {
		return "", err
	}
	value, err := v.Unseal(path, file.Value, file.label())
	if err != nil || !file.TOTP {
		return string(value), err
	}
	return totpCode(string(value), time.Now())
}
