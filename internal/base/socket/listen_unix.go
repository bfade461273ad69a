//go:build unix

package socket

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync"
)

// maxPath is the most that a socket's address holds on every system.
const maxPath = 103

// Listen replaces whatever is at the path. Closing the listener leaves its file.
func Listen(path string) (net.Listener, error) {
	_ = os.Remove(path)
	listener, err := at(path, func(name string) (*net.UnixListener, error) { return net.ListenUnix("unix", &net.UnixAddr{Name: name}) })
	if err != nil {
		return nil, fmt.Errorf("the state folder cannot hold a socket (%w); set LEANBROWSER_HOME to one on a local disk", err)
	}
	// It might remove a file of that name from the working folder.
	listener.SetUnlinkOnClose(false)
	// The folder is what keeps others out.
	_ = os.Chmod(path, 0o600)
	return listener, nil
}

// Dial connects to a listener.
func Dial(path string) (net.Conn, error) {
	return at(path, func(name string) (net.Conn, error) { return net.Dial("unix", name) })
}

var moving sync.Mutex

// at opens a path that is too long for an address from within its folder. That moves the whole process for a moment.
func at[T any](path string, open func(name string) (T, error)) (opened T, _ error) {
	if len(path) <= maxPath {
		return open(path)
	}
	moving.Lock()
	defer moving.Unlock()
	before, err := os.Getwd()
	if err == nil {
		err = os.Chdir(filepath.Dir(path))
	}
	if err != nil {
		return opened, err
	}
	defer os.Chdir(before) //nolint:errcheck // it was there a moment ago
	return open(filepath.Base(path))
}
