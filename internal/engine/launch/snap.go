package launch

import (
	"bytes"
	"path/filepath"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
)

// snapFolder is ours within a snap's folder in the home.
var snapFolder = filepath.Join("common", "leanbrowser")

// snapOf returns the name of the snap that an executable starts, if any.
func snapOf(executable string) string {
	// /snap/bin/NAME is a link to the snap command.
	if filepath.Base(realPath(executable)) == "snap" {
		name, _, _ := strings.Cut(filepath.Base(executable), ".")
		return name
	}
	// Ubuntu's chromium-browser is a short script.
	if script, _ := store.ReadBytes(executable, 16<<10); bytes.Contains(script, []byte("exec /snap/bin/chromium")) {
		return "chromium"
	}
	return ""
}

// snapCanWrite tells whether a snap sees a folder: in the home but not under one of its dot folders, or on a removable disk.
func snapCanWrite(dir, home string) bool {
	if rest, err := filepath.Rel(realPath(home), realPath(dir)); err == nil && filepath.IsLocal(rest) {
		return !strings.HasPrefix(rest, ".")
	}
	return strings.HasPrefix(dir, "/media/") || strings.HasPrefix(dir, "/run/media/") || strings.HasPrefix(dir, "/mnt/")
}

// placesFor returns where the runs and the kept profile go, which for a snap is its own folder unless it can write to ours.
func placesFor(o Options, home string) (runRoot, profile string) {
	snap := snapOf(o.Executable)
	if snap == "" || home == "" || snapCanWrite(o.RunRoot, home) {
		return o.RunRoot, o.Profile
	}
	dir := filepath.Join(home, "snap", snap, snapFolder)
	if o.Profile != "" {
		profile = filepath.Join(dir, "profiles", filepath.Base(o.Profile))
	}
	return filepath.Join(dir, "run"), profile
}
