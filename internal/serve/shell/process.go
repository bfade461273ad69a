package shell

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"

	"github.com/gofrs/flock"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/socket"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
)

// Start is what a new server reads from its standard input, where no list of processes shows it.
type Start struct {
	// Flags are the session's settings but for the variables, which are in the environment.
	Flags []string `json:"flags"`
	// CloseCommand is the Session's, as the command that starts the server knows it.
	CloseCommand string `json:"close_command"`
	// Lost says what became of the server before this one, if there was one.
	Lost string `json:"lost"`
}

// joinOrStart runs under the lock that all sessions share.
func (s Session) joinOrStart(given Settings) (net.Conn, error) {
	conn, record, err := s.join(given)
	if conn != nil || err != nil {
		return conn, err
	}
	start := Start{CloseCommand: s.CloseCommand, Lost: s.whyLost(record)}
	if err := s.stop(); err != nil {
		return nil, err
	}
	if record != nil {
		if conn, err = s.start(record, start); err != nil {
			return nil, fmt.Errorf("%w; '%s' forgets the session's settings", err, s.CloseCommand)
		}
		return conn, nil
	}
	folder, err := workingFolder()
	if err == nil {
		conn, err = s.start(&Record{Settings: given, Folder: folder}, start)
	}
	if err != nil {
		_ = os.RemoveAll(s.dir)
	}
	return conn, err
}

// whyLost says why a session has no server that can be used.
func (s Session) whyLost(record *Record) string {
	ended, _ := os.ReadFile(s.path(endedFile))
	switch {
	case record == nil:
		return ""
	case len(ended) == 0 && record.Build != build() && s.alive():
		return "the session was started again by another build of leanbrowser-mcp"
	}
	return cmp.Or(string(ended), "the session's server was killed, or did not answer")
}

// start runs a server, and stores the record only once that has accepted its settings.
func (s Session) start(record *Record, start Start) (net.Conn, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(os.MkdirAll(s.dir, 0o700), os.Chmod(s.dir, 0o700)); err != nil { //nolint:gosec // a folder
		return nil, err
	}
	log, err := os.OpenFile(s.path(logFile), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	server := exec.Command(program, "session", "serve", "--session", s.Name)
	server.Env, server.Stderr, server.SysProcAttr = append(os.Environ(), "LEANBROWSER_HOME="+s.home), log, detached()
	for name, value := range record.Settings {
		if strings.HasPrefix(name, "--") {
			start.Flags = append(start.Flags, name+"="+value)
		} else {
			server.Env = append(server.Env, name+"="+value)
		}
	}
	if err := startAndAwait(server, start); err != nil {
		said, _ := os.ReadFile(log.Name())
		if why, _, _ := strings.Cut(strings.TrimPrefix(string(said), "leanbrowser-mcp: "), "\n"); why != "" {
			return nil, code.Invalid("%s", why)
		}
		return nil, fmt.Errorf("the session's server could not be started: %w", err)
	}
	record.Build = build()
	conn := s.dial()
	if conn == nil {
		err = fmt.Errorf("the session's server does not answer; see %s", log.Name())
	} else if err = store.Save(recordFormat, s.path(recordFile), record); err == nil {
		return conn, nil
	}
	_ = server.Process.Kill()
	return nil, err
}

// startAndAwait starts a server, and waits until it listens.
func startAndAwait(server *exec.Cmd, start Start) error {
	in, inErr := server.StdinPipe()
	out, outErr := server.StdoutPipe()
	if err := cmp.Or(inErr, outErr, server.Start()); err != nil {
		return err
	}
	defer in.Close()
	// A server that does not read it has ended, which the wait shows.
	_ = json.NewEncoder(in).Encode(start)
	if _, err := out.Read(make([]byte, 1)); err != nil {
		return cmp.Or(server.Wait(), err)
	}
	return nil
}

// stop returns once no server is left. One that hangs is killed, and its Chrome ends with it.
func (s Session) stop() error {
	if !s.alive() {
		return nil
	}
	if conn := s.dial(); conn != nil {
		_ = json.NewEncoder(conn).Encode(Request{Stop: true})
		conn.Close()
	}
	lock, err := s.takeLock()
	if pid := s.pid(); err != nil && pid > 0 {
		// The lock is still held, so the number is still the server's.
		if server, findErr := os.FindProcess(pid); findErr == nil && server.Kill() == nil {
			lock, err = s.takeLock()
		}
	}
	if err != nil {
		return err
	}
	return lock.Close()
}

// takeLock waits for the lock that a server holds.
func (s Session) takeLock() (*flock.Flock, error) {
	lock, err := socket.Lock(s.path(lockFile), patience)
	if err != nil {
		return nil, fmt.Errorf("a server of the session %s does not end (%w); end the process that has %s open", s.Name, err, lock.Path())
	}
	return lock, nil
}
