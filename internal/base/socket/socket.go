// Package socket is how one of our processes finds another: by a socket in a folder that only
// its owner can enter (on Windows, a named pipe), and a lock that the listener holds. The lock ends with its process on
// every system, so a socket beside a free lock is stale.
package socket

import (
	"context"
	"os"
	"time"

	"github.com/gofrs/flock"
)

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
