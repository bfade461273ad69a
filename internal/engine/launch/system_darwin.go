package launch

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
	"howett.net/plist"
)

// policiesOf reads what configuration profiles have set, the weightiest first.
func policiesOf(v vendor) (files []policyFile) {
	for _, user := range []string{os.Getenv("USER"), ""} {
		file := policyFile{place: filepath.Join("/Library/Managed Preferences", user, v.darwin+".plist")}
		if text, err := os.ReadFile(file.place); err == nil {
			if _, err := plist.Unmarshal(text, &file.values); err == nil {
				files = append(files, file)
			}
		}
	}
	return files
}

// Platform is this system's name and version, as Chrome's client hints give them.
func Platform() (name, version string) {
	if version, _ = unix.Sysctl("kern.osproductversion"); strings.Count(version, ".") == 1 {
		version += ".0"
	}
	return "macOS", version
}
