package model

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

const (
	recordFile = "server.json"
	// logFile is locked, and the server inherits it as its output. So the lock ends with the server, and
	// while it is held the recorded process id is still the server's.
	logFile = "server.log"
	// pollTime is how often a server that starts or ends is looked at, since it sends no word of either.
	pollTime = 50 * time.Millisecond
	endTime  = 30 * time.Second
)

var format = store.Format{Name: "model-server", Version: 1}

// ErrStopped means that the judge is a server of ours that does not run.
var ErrStopped = errors.New("the local model is not running; 'leanbrowser-mcp model setup' starts it again")

// Server is the llama-server that was last started. The zero value is none.
type Server struct {
	Model string `json:"model"`
	File  string `json:"file"`
	URL   string `json:"url"`
	// Bar is the goal_done that was fitted to the model, or 0 if none has been.
	Bar     float64 `json:"bar"`
	PID     int     `json:"pid"`
	Running bool    `json:"running"`
	// Key keeps other users and web pages from the server.
	Key string `json:"-"`
}

// record is a Server as it is stored.
type record struct {
	Server
	Key string `json:"key"`
	// NotStored hides Running, which only the lock can tell.
	NotStored *bool `json:"running,omitempty"`
}

// Log is the file of the server's output.
func (f Folder) Log() string { return f.path(logFile) }

// Server returns the latest.
func (f Folder) Server() (Server, error) {
	// In this order, a lock that is found held is never paired with the process id of an earlier server.
	running := inUse(f.Log())
	var r record
	if err := format.Load(f.path(recordFile), &r); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Server{}, err
	}
	if r.Server.Key, r.Running = r.Key, running; !running {
		r.PID = 0
	}
	return r.Server, nil
}

func (f Folder) save(s Server) error {
	return store.Save(format, f.path(recordFile), record{Server: s, Key: s.Key})
}

var howToInstall = map[string]string{"darwin": "'brew install llama.cpp'", "windows": "'winget install llama.cpp'"}

// program finds llama-server, or says how to get it.
func program() (string, error) {
	path, err := exec.LookPath("llama-server")
	if err != nil {
		return "", fmt.Errorf("llama-server is not on PATH; install llama.cpp with %s, or from https://github.com/ggml-org/llama.cpp/releases, and try again",
			cmp.Or(howToInstall[runtime.GOOS], "'conda install -c conda-forge llama.cpp' or 'brew install llama.cpp'"))
	}
	return path, nil
}

// start runs a server that outlives this process, and waits until it has loaded its model.
// It takes the address and key of the one before, which running programs know, unless another has the port by now.
func (f Folder) start(ctx context.Context, program string, m Model, before Server) (Server, error) {
	listener, err := net.Listen("tcp", cmp.Or(strings.TrimPrefix(before.URL, "http://"), "127.0.0.1:0"))
	if err != nil {
		if listener, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			return Server{}, err
		}
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	s := Server{Model: m.Name, File: m.File, URL: "http://127.0.0.1:" + port, Key: cmp.Or(before.Key, rand.Text())}
	// The old process id must be gone from the record before the lock is held again.
	if err := cmp.Or(listener.Close(), f.save(s)); err != nil {
		return s, err
	}
	log, err := createLocked(f.Log())
	if err != nil {
		return s, err
	}
	// One slot keeps a step's state in the cache for all of its questions.
	server := exec.Command(program, "--model", m.File, "--host", "127.0.0.1", "--port", port, "--ctx-size", "8192", "--parallel", "1",
		"--cache-ram", "0", "--offline", "--no-webui", "--no-slots")
	server.Dir, server.Env, server.Stdout, server.Stderr, server.SysProcAttr = string(f), append(os.Environ(), "LLAMA_API_KEY="+s.Key), log, log, detached()
	if err := cmp.Or(server.Start(), log.Close()); err != nil {
		return s, err
	}
	ended := make(chan error, 1)
	go func() { ended <- server.Wait() }()
	s.PID, s.Running = server.Process.Pid, true
	if err := f.save(s); err != nil {
		return s, errors.Join(err, kill(s.PID))
	}
	for !s.loaded(ctx) {
		select {
		case <-ctx.Done():
			return s, context.Cause(ctx)
		case <-ended:
			return s, fmt.Errorf("llama-server ended before it had loaded %s%s. A new kind of model may need a newer llama.cpp; %s has all that it said", m.Name, f.firstError(), f.Log())
		case <-time.After(pollTime):
		}
	}
	return s, nil
}

func (s Server) loaded(ctx context.Context) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.URL+"/health", nil)
	if err != nil {
		return false
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
}

func (f Folder) firstError() string {
	said, _ := os.ReadFile(f.Log())
	for line := range strings.Lines(string(said)) {
		if strings.Contains(line, "error") {
			return ": " + snapshot.Quote(snapshot.Shorten(strings.TrimSpace(line), 200))
		}
	}
	return ""
}

// Stop ends the server that SetUp started, and no other process. It tells whether that was running.
func (f Folder) Stop() (wasRunning bool, _ error) {
	s, err := f.Server()
	if err != nil || !s.Running {
		return false, err
	}
	if s.PID > 0 {
		// It may have ended just now. Whether it has, the lock tells.
		_ = kill(s.PID)
	}
	for deadline := time.Now().Add(endTime); inUse(f.Log()); time.Sleep(pollTime) {
		if s.PID <= 0 || time.Now().After(deadline) {
			return true, fmt.Errorf("llama-server could not be ended; end the process that has %s open", f.Log())
		}
	}
	return true, nil
}
