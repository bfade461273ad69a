//go:build unix

package testapps

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"time"
)

const (
	startTimeout = 2 * time.Minute
	stopTimeout  = 15 * time.Second
	installHint  = "run scripts/install-apps.sh"
)

// client ignores the proxy variables and keeps no idle connection.
var client = &http.Client{
	Transport: &http.Transport{DisableKeepAlives: true},
	Timeout:   30 * time.Second,
}

// T is the part of [testing.TB] that starting an application needs. Fatalf must not return.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// A site is the folder, port and user of one application.
type site struct {
	t     T
	name  string
	dir   string // also HOME and TMPDIR
	cache string // where scripts/install-apps.sh installs
	bin   string // where the conda-forge programs are
	port  string
	user  *syscall.Credential // nil for the current user
}

func newSite(t T, name string) *site {
	t.Helper()
	s := &site{t: t, name: name}

	root, err := moduleRoot()
	s.check(err)
	s.cache = filepath.Join(root, ".cache")
	s.bin = filepath.Join(s.cache, "apps", "bin")

	// Not t.TempDir, whose parent another user cannot enter.
	s.dir, err = os.MkdirTemp("", "testapps-"+name+"-")
	s.check(err)
	t.Cleanup(func() { os.RemoveAll(s.dir) })

	s.port = s.freePort()
	return s
}

func (s *site) freePort() string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	s.check(err)
	defer l.Close()
	return strconv.Itoa(l.Addr().(*net.TCPAddr).Port)
}

func moduleRoot() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "scripts", "install-apps.sh")); err == nil {
			return dir, nil
		}
	}
	return "", errors.New("the working folder is outside the repository")
}

func (s *site) addr() string { return net.JoinHostPort("127.0.0.1", s.port) }

func (s *site) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("%s: %v", s.name, err)
	}
}

// installed returns path, or fails with the remedy if nothing is there.
func (s *site) installed(path string) string {
	s.t.Helper()
	if _, err := os.Stat(path); err != nil {
		s.t.Fatalf("%s is not installed (%v): %s", s.name, err, installHint)
	}
	return path
}

// onPath returns the path of a system program, or fails with the remedy.
func (s *site) onPath(program string) string {
	s.t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		s.t.Fatalf("%v: %s", err, installHint)
	}
	return path
}

func (s *site) mkdir(name string) string {
	s.t.Helper()
	path := filepath.Join(s.dir, name)
	s.check(os.MkdirAll(path, 0o700))
	return path
}

func (s *site) write(name, content string) string {
	s.t.Helper()
	path := filepath.Join(s.dir, name)
	s.check(os.WriteFile(path, []byte(content), 0o600))
	if s.user != nil {
		s.check(os.Chown(path, int(s.user.Uid), int(s.user.Gid)))
	}
	return path
}

// command passes on nothing of our environment but PATH.
func (s *site) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = s.dir
	cmd.Env = []string{"HOME=" + s.dir, "TMPDIR=" + s.dir, "LANG=C.UTF-8", "PATH=" + s.bin + ":" + os.Getenv("PATH")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: s.user}
	return cmd
}

func (s *site) run(cmd *exec.Cmd) {
	s.t.Helper()
	if out, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}

// serve starts cmd, returns once readyURL answers 200, and stops cmd at cleanup.
func (s *site) serve(cmd *exec.Cmd, readyURL string) {
	s.t.Helper()
	req, err := http.NewRequest(http.MethodGet, readyURL, nil)
	s.check(err)
	s.start(cmd, func() error { _, err := fetch(req); return err })
}

// start starts cmd, returns once ready succeeds, and stops cmd at cleanup.
func (s *site) start(cmd *exec.Cmd, ready func() error) {
	s.t.Helper()
	log, err := os.Create(filepath.Join(s.dir, filepath.Base(cmd.Path)+".log"))
	s.check(err)
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	endWithParent(cmd.SysProcAttr)

	started, exited := make(chan error), make(chan struct{})
	go func() {
		// The parent whose death Linux signals is the thread, so keep it alive.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(exited)
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait()
		}
	}()
	s.check(<-started)
	s.t.Cleanup(func() { stop(cmd.Process, exited) })

	if err := await(ready, exited); err != nil {
		out, _ := os.ReadFile(log.Name())
		s.t.Fatalf("%s: %v\n%s", s.name, err, out)
	}
}

func await(ready func() error, exited <-chan struct{}) error {
	deadline := time.After(startTimeout)
	for {
		err := ready()
		if err == nil {
			return nil
		}
		select {
		case <-exited:
			return errors.New("exited before it was ready")
		case <-deadline:
			return fmt.Errorf("not ready after %v: %w", startTimeout, err)
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// stop asks first, because Jupyter's kernels are outside its process group and
// only it knows them. Then it kills what is left of the group.
func stop(p *os.Process, exited <-chan struct{}) {
	if p.Signal(syscall.SIGTERM) != nil {
		return // Gone already, and its id may be another's by now.
	}
	select {
	case <-exited:
	case <-time.After(stopTimeout):
	}
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL)
	<-exited
}

// fetch returns the body of a 2xx response, and an error for any other.
func fetch(req *http.Request) ([]byte, error) {
	resp, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err == nil && resp.StatusCode/100 != 2 {
		return nil, fmt.Errorf("%s %s: %s: %.200s", req.Method, req.URL.Path, resp.Status, body)
	}
	return body, err
}
