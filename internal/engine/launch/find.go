package launch

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// FindExecutable returns the path of the browser to run: the one given, or the
// first Chrome, Chromium, Edge or Brave that is installed.
func FindExecutable(given string) (string, error) {
	if given != "" {
		path, err := exec.LookPath(given)
		if err != nil {
			return "", fmt.Errorf("no browser can be run at %s; correct --executable, or leave it out to search for one", given)
		}
		return path, nil
	}
	for _, candidate := range usualPlaces(runtime.GOOS, os.Getenv) {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", errors.New("no Chrome, Chromium, Edge or Brave was found; install one (Debian: sudo apt-get install chromium) or pass --executable PATH")
}

func usualPlaces(goos string, getenv func(string) string) []string {
	var places []string
	switch goos {
	case "darwin":
		for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"} {
			for _, root := range []string{"/", getenv("HOME")} {
				places = append(places, filepath.Join(root, "Applications", app+".app", "Contents", "MacOS", app))
			}
		}
	case "windows":
		for _, exe := range []string{`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`,
			`Microsoft\Edge\Application\msedge.exe`, `BraveSoftware\Brave-Browser\Application\brave.exe`} {
			for _, root := range []string{getenv("ProgramFiles"), getenv("ProgramFiles(x86)"), getenv("LocalAppData"), `C:\Program Files`, `C:\Program Files (x86)`} {
				if root != "" {
					places = append(places, root+`\`+exe)
				}
			}
		}
	default:
		// Hosts may start us with a short PATH, hence the full paths too.
		for _, name := range []string{"google-chrome-stable", "google-chrome", "chromium", "chromium-browser", "microsoft-edge-stable", "microsoft-edge", "brave-browser", "brave"} {
			places = append(places, name, "/usr/bin/"+name)
		}
		places = append(places, "/opt/google/chrome/chrome", "/snap/bin/chromium")
	}
	return places
}
