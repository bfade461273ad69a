//go:build unix

package testapps

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
)

// A GiteaApp is a running Gitea with one ordinary user and no repository.
type GiteaApp struct {
	URL      string // with no trailing slash
	User     string
	Password string
}

const giteaConfig = `RUN_USER = %s
WORK_PATH = %s

[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %s
ROOT_URL = %s/
PUBLIC_URL_DETECTION = auto
DISABLE_SSH = true
OFFLINE_MODE = true

[database]
DB_TYPE = sqlite3

[security]
INSTALL_LOCK = true

[cron.update_checker]
ENABLED = false
`

// Gitea starts Gitea, and stops it at cleanup.
func Gitea(t T) *GiteaApp {
	t.Helper()
	s := newSite(t, "gitea")
	app := &GiteaApp{URL: "http://" + s.addr(), User: "u", Password: rand.Text()}

	program := s.installed(filepath.Join(s.bin, "gitea"))
	account, err := user.Current()
	s.check(err)
	if os.Geteuid() == 0 {
		// Gitea refuses to run as root, and the checkout may be closed to others.
		account = s.runAs("nobody")
		program = s.copyIn(program)
	}

	config := s.write("app.ini", fmt.Sprintf(giteaConfig, account.Username, s.dir, s.port, app.URL))
	s.run(s.command(program, "-c", config, "migrate"))
	s.run(s.command(program, "-c", config, "admin", "user", "create", "--username", app.User,
		"--password", app.Password, "--email", app.User+"@example.test", "--must-change-password=false"))
	s.serve(s.command(program, "-c", config, "web"), app.URL+"/api/healthz")
	return app
}

// API gets a path such as "/api/v1/repos/u/demo" as the user, and decodes the JSON into v.
func (a *GiteaApp) API(path string, v any) error {
	req, err := http.NewRequest(http.MethodGet, a.URL+path, nil)
	if err != nil {
		return err
	}
	req.SetBasicAuth(a.User, a.Password)
	body, err := fetch(req)
	if err != nil {
		return err
	}
	return json.Unmarshal(body, v)
}

// Create posts JSON to a path of the API as the user.
func (a *GiteaApp) Create(path string, v any) error {
	body, err := json.Marshal(v)
	if err != nil {
		return err
	}
	req, err := http.NewRequest(http.MethodPost, a.URL+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.SetBasicAuth(a.User, a.Password)
	req.Header.Set("Content-Type", "application/json")
	_, err = fetch(req)
	return err
}

// runAs makes the named user own the site's folder and run its commands.
func (s *site) runAs(name string) *user.User {
	s.t.Helper()
	account, err := user.Lookup(name)
	s.check(err)
	uid, err := strconv.Atoi(account.Uid)
	s.check(err)
	gid, err := strconv.Atoi(account.Gid)
	s.check(err)
	s.check(os.Chown(s.dir, uid, gid))
	s.user = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return account
}

// copyIn links or copies a program into the site's folder and returns its path there.
func (s *site) copyIn(program string) string {
	s.t.Helper()
	path := filepath.Join(s.dir, filepath.Base(program))
	if os.Link(program, path) != nil {
		// In a child, since a file that we held open for writing while another
		// test forked could not be executed (ETXTBSY).
		cp := s.command("cp", program, path)
		cp.SysProcAttr.Credential = nil
		s.run(cp)
	}
	s.check(os.Chmod(path, 0o755))
	return path
}
