package shell

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/idle"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/private"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/socket"
	"github.com/leanbrowser/leanbrowser-mcp/internal/serve/jsonl"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools/reply"
)

// socketCheck is how often a server looks whether commands can still find it.
const socketCheck = 2 * time.Second

// Server is the process that a session's commands reach.
type Server struct {
	Start
	session Session
	// lock is let go by Close, or by the end of the process.
	lock  io.Closer
	ready io.Writer
}

// Claim makes this process the session's server. in and out lead to the command that has started it.
func (s Session) Claim(in io.Reader, out io.Writer) (_ *Server, err error) {
	server := &Server{session: s, ready: out}
	if err := json.NewDecoder(in).Decode(&server.Start); err != nil {
		return nil, fmt.Errorf("a session's server is started by 'do': %w", err)
	}
	if server.lock, err = s.takeLock(); err != nil {
		return nil, err
	}
	return server, os.WriteFile(s.path(pidFile), fmt.Append(nil, os.Getpid()), 0o600)
}

// Close lets another server have the session. Chrome must have ended by then.
func (s *Server) Close() error { return s.lock.Close() }

// Serve answers commands until one says to stop, none has come for idleTime, or ctx ends.
func (s *Server) Serve(ctx context.Context, b *browser.Browser, table []tools.Tool, idleTime time.Duration) error {
	_ = os.Remove(s.session.path(endedFile))
	listener, err := socket.Listen(s.session.path(socketFile))
	if err != nil {
		return err
	}
	if s.Lost != "" {
		private.Of[browser.Browser, browser.Step, browser.StorageState](b).CloseFor(s.Lost)
	}
	var workers sync.WaitGroup
	defer workers.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	context.AfterFunc(ctx, func() { listener.Close() })
	workers.Go(func() { s.whileReachable(ctx); stop() })
	timer := idle.After(idleTime, func() {
		_ = os.WriteFile(s.session.path(endedFile), fmt.Appendf(nil, "the session ended after %s without a call (--idle)", idleTime), 0o600)
		stop()
	})
	// The command that has started the server may be killed before it connects.
	abandoned := time.AfterFunc(patience, stop)
	defer abandoned.Stop()
	if _, err := s.ready.Write([]byte{greeting}); err != nil {
		return err
	}
	for {
		conn, err := listener.Accept()
		if ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
		abandoned.Stop()
		end := timer.Use()
		workers.Go(func() {
			defer end()
			answer(ctx, conn, tools.Env{Browser: b, Idle: timer}, table, stop)
		})
	}
}

// whileReachable returns when ctx ends or the socket's file is gone or another's, after which no command could close Chrome.
func (s *Server) whileReachable(ctx context.Context) {
	ours, err := os.Lstat(s.session.path(socketFile))
	if err != nil {
		return
	}
	for tick := time.Tick(socketCheck); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		if now, err := os.Lstat(s.session.path(socketFile)); os.IsNotExist(err) || (err == nil && !now.ModTime().Equal(ours.ModTime())) {
			return
		}
	}
}

// answer serves one command.
func answer(ctx context.Context, conn net.Conn, env tools.Env, table []tools.Tool, stop func()) {
	defer conn.Close()
	if ctx.Err() != nil {
		return
	}
	// A command that has been suspended must not keep the server from ending.
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now().Add(time.Second)) })()
	var request Request
	if _, err := conn.Write([]byte{greeting}); err != nil || json.NewDecoder(conn).Decode(&request) != nil {
		return
	}
	if request.Stop {
		stop()
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		// It ends when either side closes the connection.
		_, _ = io.Copy(io.Discard, conn)
		cancel()
	}()
	var answer Reply
	word := func(result any, failure *code.Error) int {
		if answer.Failed = failure != nil; request.JSON {
			answer.Text = string(jsonl.Reply(json.RawMessage("1"), result, failure))
		} else {
			answer.Text = reply.Text(result, failure)
		}
		return len(answer.Text)
	}
	if tool, arguments, failure := request.Call(table); failure != nil {
		word(nil, failure)
	} else {
		tool.Serve(ctx, env, arguments, word)
	}
	_ = json.NewEncoder(conn).Encode(answer)
}
