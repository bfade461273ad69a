//go:build unix

package testapps

import (
	"net/url"
	"path/filepath"
)

// A CodeServerApp is a running code-server with an empty folder open, and no login.
type CodeServerApp struct {
	URL string // opens the folder
	Dir string // the folder; a test writes its files there, and reads them back
}

// CodeServer starts code-server, and stops it and its terminals at cleanup.
func CodeServer(t T) *CodeServerApp {
	t.Helper()
	s := newSite(t, "code-server")
	s.bin = filepath.Join(s.cache, "code-server", "bin")
	base, dir := "http://"+s.addr(), s.mkdir("project")

	cmd := s.command(s.installed(filepath.Join(s.bin, "code-server")), "--auth", "none", "--bind-addr", s.addr(), "--disable-telemetry", "--disable-update-check")
	cmd.Env = append(cmd.Env, "EXTENSIONS_GALLERY={}", "SHELL=/bin/bash")
	s.serve(cmd, base+"/healthz")
	return &CodeServerApp{URL: base + "/?folder=" + url.QueryEscape(dir), Dir: dir}
}
