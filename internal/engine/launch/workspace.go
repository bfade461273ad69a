package launch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Workspace is the folder of one run: its throwaway profile and its unfinished
// downloads. A lock beside it tells a live one from one that a killed server left.
type Workspace struct {
	Dir     string
	profile string
	locks   []*flock.Flock
}

// Prepare makes the workspace for a browser that is about to be started, unless a policy forbids the start.
func Prepare(o Options) (*Workspace, error) {
	if err := refuseByPolicy(o); err != nil {
		return nil, err
	}
	root, profile := placesFor(o, os.Getenv("HOME"))
	if root != o.RunRoot {
		Sweep(root)
	}
	return OpenWorkspace(root, profile)
}

// OpenWorkspace makes one under root. keptProfile, if set, is locked and used in place of a throwaway one.
func OpenWorkspace(root, keptProfile string) (_ *Workspace, err error) {
	if keptProfile != "" {
		if err := refusePersonalProfile(keptProfile); err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(root, 0o700); err != nil {
		return nil, fmt.Errorf("the state folder cannot be written (%w); set LEANBROWSER_HOME to one that can", err)
	}
	w := &Workspace{Dir: filepath.Join(root, fmt.Sprintf("run-%d-%d", os.Getpid(), time.Now().UnixNano())), profile: keptProfile}
	defer func() {
		if err != nil {
			w.Remove()
		}
	}()
	// The lock comes before the folder, so that no sweep can find the folder unlocked.
	if err := w.lock(w.Dir + ".lock"); err != nil {
		return nil, err
	}
	if w.profile == "" {
		w.profile = filepath.Join(w.Dir, "profile")
	}
	for _, dir := range []string{w.Dir, filepath.Join(w.profile, "Default")} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, err
		}
	}
	if keptProfile != "" {
		if err := w.lock(keptProfile + ".lock"); err != nil {
			return nil, fmt.Errorf("the profile %q is in use by another server; close that one, or choose another --profile", filepath.Base(keptProfile))
		}
		// Our lock shows that Chrome's are stale. It would not clear those of another host name itself.
		removeSingleton(keptProfile)
	}
	return w, nil
}

func (w *Workspace) lock(path string) error {
	lock := flock.New(path)
	if held, err := lock.TryLock(); err != nil {
		return fmt.Errorf("the state folder cannot be written (%w); set LEANBROWSER_HOME to one that can", err)
	} else if !held {
		return fmt.Errorf("%s is locked", path)
	}
	w.locks = append(w.locks, lock)
	return nil
}

func (w *Workspace) Remove() {
	removeRun(w.Dir)
	for _, lock := range w.locks {
		_ = lock.Close()
	}
	_ = os.Remove(w.Dir + ".lock")
}

func removeSingleton(profile string) {
	// A killed Chrome leaves its socket's folder in the system's temporary one.
	if socket, err := os.Readlink(filepath.Join(profile, "SingletonSocket")); err == nil && filepath.Base(socket) == "SingletonSocket" {
		for _, path := range []string{socket, filepath.Join(filepath.Dir(socket), "SingletonCookie"), filepath.Dir(socket)} {
			_ = os.Remove(path)
		}
	}
	for _, name := range []string{"SingletonLock", "SingletonSocket", "SingletonCookie"} {
		_ = os.Remove(filepath.Join(profile, name))
	}
}

func removeRun(dir string) {
	removeSingleton(filepath.Join(dir, "profile"))
	// A helper that has been killed may finish one more write, and Windows lets go of files late.
	for tries := 0; os.RemoveAll(dir) != nil && tries < 20; tries++ {
		time.Sleep(25 * time.Millisecond)
	}
}

// Sweep removes the workspaces under root whose servers were killed.
func Sweep(root string) {
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), "run-") {
			continue
		}
		left := &Workspace{Dir: filepath.Join(root, entry.Name())}
		if left.lock(left.Dir+".lock") == nil {
			left.Remove()
		}
	}
}

// portFile is where Chrome writes the debugging port that it has chosen.
func (w *Workspace) portFile() string { return filepath.Join(w.profile, "DevToolsActivePort") }

// DebuggingPort waits for the port that Options.OpenPort asks for.
func (w *Workspace) DebuggingPort(ctx context.Context) (int, error) {
	for {
		text, _ := os.ReadFile(w.portFile())
		if line, _, whole := strings.Cut(string(text), "\n"); whole {
			return strconv.Atoi(strings.TrimSpace(line))
		}
		select {
		case <-ctx.Done():
			return 0, fmt.Errorf("the browser opened no debugging port, which a managed policy may forbid: %w", context.Cause(ctx))
		case <-time.After(20 * time.Millisecond):
		}
	}
}
