package live

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/socket"
)

// Folder is where, in a state folder, running browsers and dashboards make themselves known.
func Folder(home string) string { return filepath.Join(home, "watch") }

// Announce holds a lock in the Folder, which it makes for its owner alone, until withdraw is called or the process ends.
func Announce(path string) (withdraw func(), _ error) {
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = os.Chmod(filepath.Dir(path), 0o700) //nolint:gosec // a folder
	}
	if err != nil {
		return nil, fmt.Errorf("the state folder cannot be written (%w); set LEANBROWSER_HOME to one that can", err)
	}
	lock, err := socket.Lock(path, 10*time.Second)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be locked: %w", path, err)
	}
	return func() { _, _ = lock.Close(), os.Remove(path) }, nil
}

func portLock(home string, port int) string {
	return filepath.Join(Folder(home), fmt.Sprintf("dashboard-%d.lock", port))
}

// AnnounceDashboard shuts a port of loopback to every browser of a state folder.
func AnnounceDashboard(home string, port int) (withdraw func(), _ error) {
	return Announce(portLock(home, port))
}

// IsDashboard tells whether a dashboard has announced a port of loopback.
func IsDashboard(home string, port int) bool { return socket.Held(portLock(home, port)) }
