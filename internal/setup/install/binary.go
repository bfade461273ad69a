package install

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
)

// OwnPath is this binary's, for Server.Command. It prefers the path by which the program
// was started, since a package manager's link outlives the version that it points to.
func OwnPath() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	if called, err := exec.LookPath(os.Args[0]); err == nil {
		if called, err = filepath.Abs(called); err == nil && sameFile(called, path) {
			path = called
		}
	}
	if strings.Contains(path, string(filepath.Separator)+"go-build") {
		return "", errors.New("this binary is a temporary one of go run; build it with make build or go install, and run that")
	}
	return path, nil
}

// inRunnersCache tells whether npx, pnpm dlx, yarn dlx or bunx has unpacked a file for the time being.
func inRunnersCache(path string) bool {
	return regexp.MustCompile(`[/\\](_npx|dlx|dlx-\d+|bunx-[^/\\]+)[/\\](.*[/\\])?node_modules[/\\]`).MatchString(path)
}

// binaryCopy is where a binary from such a cache is kept.
func (m Machine) binaryCopy() string {
	path := filepath.Join(m.State, "install", "bin", "leanbrowser-mcp")
	if m.OS == "windows" {
		path += ".exe"
	}
	return path
}

func (m Machine) copyBinary(from string, dryRun bool) error {
	if dryRun || sameProgram(from, m.binaryCopy()) {
		return nil
	}
	data, err := os.ReadFile(from)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(m.binaryCopy()), 0o700)
	}
	if err == nil {
		err = store.Replace(m.binaryCopy(), data, 0o700)
	}
	if err != nil {
		return fmt.Errorf("the binary cannot be copied out of the package runner's cache (%w); if a host is running the earlier copy, quit it and try again", err)
	}
	return nil
}

// removeBinaryCopy does so once no host is left that may run it.
func (j *job) removeBinaryCopy() {
	if len(j.manifest.Installations) > 0 || !exists(j.binaryCopy()) {
		return
	}
	if err := j.remove(j.binaryCopy()); err != nil {
		j.note("The copy of the binary is left (%v); delete it once the hosts have quit.", err)
	} else {
		j.note("No host needs the copy of the binary, so it goes too: %s", j.binaryCopy())
	}
}

// sameProgram tells whether two paths lead to one file, or to copies of one.
func sameProgram(a, b string) bool {
	if sameFile(a, b) {
		return true
	}
	first, err := os.ReadFile(a)
	second, err2 := os.ReadFile(b)
	return err == nil && err2 == nil && bytes.Equal(first, second)
}
