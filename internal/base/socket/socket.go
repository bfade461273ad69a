// Package socket is how one of our processes finds another: by a socket in a folder that only
// its owner can enter, and a lock that the listener holds. The lock ends with its process on
// every system, so a socket beside a free lock is stale.
package socket

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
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
	// The folder is what keeps others out. Windows has no such mode, and goes by the folder alone.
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

// Lock takes a lock, and waits for at most patience while another has it.
func Lock(path string, patience time.Duration) (*flock.Flock, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	lock := flock.New(path)
	_, err := lock.TryLockContext(ctx, 5*time.Millisecond)
	return lock, err
}

// Held tells whether a process, which may be this one, has a lock. It makes no file.
func Held(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
