//go:build apps

package testapps

import (
	"os"
	"path/filepath"
	"testing"
)

// ViteApp is the shop of testdata/vite, which has planted bugs.
type ViteApp struct {
	// URL is the development server's, and BuiltURL that of the minified build.
	URL, BuiltURL string
}

// Vite starts both servers, and stops them at cleanup.
func Vite(t testing.TB) *ViteApp {
	t.Helper()
	serve := func(built bool) string {
		s := newSite(t, "vite")
		modules := s.installed(filepath.Join(s.cache, "vite", "node_modules"))
		source, err := moduleRoot()
		s.check(err)
		s.check(os.CopyFS(s.dir, os.DirFS(filepath.Join(source, "testdata", "vite"))))
		s.check(os.Symlink(modules, filepath.Join(s.dir, "node_modules")))
		node, vite, mode := s.onPath("node"), filepath.Join(modules, "vite", "bin", "vite.js"), "dev"
		if built {
			s.run(s.command(node, vite, "build"))
			mode = "preview"
		}
		s.serve(s.command(node, vite, mode, "--host", "127.0.0.1", "--port", s.port, "--strictPort"), "http://"+s.addr()+"/api/products")
		return "http://" + s.addr()
	}
	return &ViteApp{URL: serve(false), BuiltURL: serve(true)}
}
