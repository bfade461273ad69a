package shell

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/socket"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/version"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
)

// A server that takes longer than this to greet, or to end, counts as hung.
const (
	greetingTime = 5 * time.Second
	patience     = 10 * time.Second
)

// greeting is what a server sends once it is sure to stay for a request. Until then, a command can safely try another server.
const greeting = '\n'

// Request is all that a command sends.
type Request struct {
	tools.Command
	// JSON asks for the JSONL door's reply in place of the MCP door's.
	JSON bool `json:"json"`
	// Stop ends the server. Every version must understand it, since that is how a new one takes over.
	Stop bool `json:"stop"`
}

// Reply is what a command prints.
type Reply struct {
	Text   string `json:"text"`
	Failed bool   `json:"failed"`
}

// Do makes a call, and first starts a server if none answers. If ctx ends, the server cancels the call.
func (s Session) Do(ctx context.Context, given Settings, request Request) (reply Reply, _ error) {
	conn, _, err := s.join(given)
	if conn == nil && err == nil {
		// Of the commands that find no server, one starts it and the others find that one.
		err = store.Locked(s.dir, func() (err error) {
			conn, err = s.joinOrStart(given)
			return err
		})
	}
	if err != nil {
		return reply, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if err = json.NewEncoder(conn).Encode(request); err == nil {
		err = json.NewDecoder(conn).Decode(&reply)
	}
	switch {
	case err == nil:
		return reply, nil
	case ctx.Err() != nil:
		return reply, code.Fail(code.Timeout, "the call was cancelled")
	}
	return reply, code.Fail(code.BrowserCrashed, "the session's server ended during the call, whose outcome is unknown; the next command starts a new one")
}

// join returns no connection and no error if a server must be started.
func (s Session) join(given Settings) (net.Conn, *Record, error) {
	record, err := s.record()
	if record == nil {
		return nil, nil, err
	}
	other := slices.DeleteFunc(slices.Sorted(maps.Keys(given)), func(name string) bool {
		value, kept := record.Settings[name]
		return kept && value == given[name]
	})
	if len(other) > 0 {
		return nil, nil, code.Invalid("this session keeps the settings of its first command, and %s would change them; run '%s' first, or start another with --session NAME",
			strings.Join(other, " and "), s.CloseCommand)
	}
	if record.Build != build() {
		return nil, record, nil
	}
	return s.dial(), record, nil
}

// dial returns a connection on which the server has greeted, or nil.
func (s Session) dial() net.Conn {
	conn, err := socket.Dial(s.path(socketFile))
	if err != nil {
		return nil
	}
	_ = conn.SetDeadline(time.Now().Add(greetingTime))
	if _, err := conn.Read(make([]byte, 1)); err != nil {
		conn.Close()
		return nil
	}
	_ = conn.SetDeadline(time.Time{})
	return conn
}

// build tells one file of the program from another, though their versions may be equal.
func build() string {
	path, _ := os.Executable()
	info, err := os.Stat(path)
	if err != nil {
		return version.String()
	}
	return fmt.Sprint(version.String(), " ", info.Size(), " ", info.ModTime().UnixNano())
}

// Close ends the session's server with its Chrome, and forgets its settings. It tells whether there was a session.
func (s Session) Close() (found bool, _ error) {
	if _, err := os.Stat(s.dir); errors.Is(err, os.ErrNotExist) {
		return false, nil
	}
	return true, store.Locked(s.dir, func() error {
		if err := s.stop(); err != nil {
			return err
		}
		return os.RemoveAll(s.dir)
	})
}
