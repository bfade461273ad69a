//go:build unix

package testapps

import (
	"crypto/rand"
	"path/filepath"
)

// A JupyterApp is a running JupyterLab with a Python kernel and no files.
type JupyterApp struct {
	URL string // opens the lab; holds the token
	Dir string // where notebooks are saved
}

// Jupyter starts JupyterLab, and stops it and its kernels at cleanup.
func Jupyter(t T) *JupyterApp {
	t.Helper()
	s := newSite(t, "jupyter")
	base, token := "http://"+s.addr(), "t"+rand.Text()
	app := &JupyterApp{URL: base + "/lab?token=" + token, Dir: s.mkdir("notebooks")}

	s.serve(s.command(s.installed(filepath.Join(s.bin, "jupyter-lab")),
		"--allow-root", "--no-browser", "--ip=127.0.0.1", "--port="+s.port,
		"--ServerApp.port_retries=0",
		"--ServerApp.root_dir="+app.Dir,
		"--IdentityProvider.token="+token,
		"--LabApp.extension_manager=readonly",
		"--LabApp.news_url=None",
		"--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
	), base+"/api/status?token="+token)
	return app
}
