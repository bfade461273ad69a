// Package shell is the door for commands: each makes one call on a server that the first has left running.
//
// A session is a folder in the state folder, which only its owner can enter. The server holds the
// lock in it for as long as it lives, so a socket beside a free lock is stale.
package shell

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/socket"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
)

// The files of a session's folder.
const (
	recordFile = "session.json"
	lockFile   = "server.lock"
	socketFile = "socket"
	pidFile    = "server.pid"
	logFile    = "server.log"
	// endedFile says why the last server ended, if it chose to.
	endedFile = "ended"
)

var recordFormat = store.Format{Name: "session", Version: 1}

// Settings are those that a command was given: a flag's value under --NAME, and a variable's under its name.
type Settings map[string]string

// Record is what lasts of a session until it is closed.
type Record struct {
	Settings Settings `json:"settings"`
	// Folder is the working folder of its first command.
	Folder string `json:"folder"`
	// Build is that of its latest server.
	Build string `json:"build"`
}

// Session is a name for a server and its settings. Neither need exist.
type Session struct {
	Name string
	// CloseCommand is the command line that closes it.
	CloseCommand string
	home, dir    string
}

func sessionsIn(home string) string { return filepath.Join(home, "sessions") }

// Named returns the session of a name, or for none that of the working folder.
func Named(home, name string) (Session, error) {
	s := Session{Name: name, home: home, CloseCommand: "leanbrowser-mcp session close"}
	if name != "" {
		s.CloseCommand += " --session " + name
	} else if folder, err := workingFolder(); err != nil {
		return s, err
	} else {
		s.Name = fmt.Sprintf("folder-%.6x", sha256.Sum256([]byte(folder)))
	}
	s.dir = filepath.Join(sessionsIn(home), s.Name)
	return s, store.CheckName("session", s.Name)
}

// workingFolder is the same through every link to it.
func workingFolder() (string, error) {
	folder, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(folder)
}

func (s Session) path(file string) string { return filepath.Join(s.dir, file) }

// record is nil for a session that has not been started, or has been closed.
func (s Session) record() (*Record, error) {
	record := new(Record)
	if err := recordFormat.Load(s.path(recordFile), record); errors.Is(err, fs.ErrNotExist) {
		return nil, nil //nolint:nilnil // see above
	} else if err != nil {
		return nil, fmt.Errorf("%w, or run '%s'", err, s.CloseCommand)
	}
	return record, nil
}

// alive tells whether a server holds the lock. It does not count as a use of the session.
func (s Session) alive() bool { return socket.Held(s.path(lockFile)) }

// pid is that of the server that last took the lock, or 0.
func (s Session) pid() int {
	text, _ := os.ReadFile(s.path(pidFile))
	pid, _ := strconv.Atoi(string(text))
	return pid
}

// Running is a session that has a server.
type Running struct {
	Name string
	PID  int
	Record
}

// List returns the sessions that are running, by name.
func List(home string) (running []Running, problems error) {
	names, err := store.Names(sessionsIn(home), "")
	for _, name := range names {
		if s, err := Named(home, name); err == nil && s.alive() {
			record, err := s.record()
			if problems = errors.Join(problems, err); record != nil {
				running = append(running, Running{name, s.pid(), *record})
			}
		}
	}
	return running, errors.Join(err, problems)
}
