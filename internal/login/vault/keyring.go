package vault

import (
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	system "github.com/zalando/go-keyring"
)

const (
	keyringService = "leanbrowser-mcp"
	// keyringWait is long enough to unlock the keyring, and short enough for a call to report that nobody did.
	keyringWait = 20 * time.Second
)

// keyring is the system's, or a test's.
type keyring interface {
	get(id string) ([]byte, error)
	set(id string, key []byte) error
	answers() bool
}

type systemKeyring struct{}

func (systemKeyring) get(id string) ([]byte, error) {
	text, err := askKeyring(func() (string, error) { return system.Get(keyringService, id) })
	if err != nil {
		return nil, err
	}
	return hex.DecodeString(text)
}

func (systemKeyring) set(id string, key []byte) error {
	_, err := askKeyring(func() (string, error) { return "", system.Set(keyringService, id, hex.EncodeToString(key)) })
	return err
}

func (k systemKeyring) answers() bool {
	_, err := k.get("probe")
	return errors.Is(err, system.ErrNotFound)
}

// askKeyring gives up on a prompt that nobody answers. The library cannot be
// cancelled, so the question's goroutine then lasts until the prompt or the process ends.
func askKeyring(question func() (string, error)) (string, error) {
	if !hasSessionBus() {
		return "", errors.New("there is no D-Bus session")
	}
	type answer struct {
		text string
		err  error
	}
	answered := make(chan answer, 1)
	go func() {
		text, err := question()
		answered <- answer{text, err}
	}()
	select {
	case a := <-answered:
		return a.text, a.err
	case <-time.After(keyringWait):
		return "", fmt.Errorf("no answer in %s", keyringWait)
	}
}

// hasSessionBus keeps the library from starting a bus, whose keyring would not outlast it.
func hasSessionBus() bool {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DBUS_SESSION_BUS_ADDRESS") != "" {
		return true
	}
	_, err := os.Stat(fmt.Sprintf("/run/user/%d/bus", os.Getuid()))
	return err == nil
}
