package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// personalFolders are where the person's own browsers keep their data. Each also stands for its channels, as in google-chrome-beta.
func personalFolders(goos string, getenv func(string) string) (folders []string) {
	add := func(root string, names ...string) {
		for _, name := range names {
			if filepath.IsAbs(root) {
				folders = append(folders, filepath.Join(root, filepath.FromSlash(name)))
			}
		}
	}
	home := getenv("HOME")
	switch goos {
	case "darwin":
		add(filepath.Join(home, "Library", "Application Support"), "Google/Chrome", "Chromium", "Microsoft Edge", "BraveSoftware")
	case "windows":
		for _, root := range []string{getenv("LocalAppData"), filepath.Join(getenv("UserProfile"), "AppData", "Local")} {
			add(root, "Google/Chrome", "Chromium", "Microsoft/Edge", "BraveSoftware")
		}
	default:
		for _, root := range []string{filepath.Join(home, ".config"), getenv("XDG_CONFIG_HOME"), getenv("CHROME_CONFIG_HOME")} {
			add(root, "google-chrome", "chromium", "microsoft-edge", "BraveSoftware")
		}
		add(getenv("CHROME_USER_DATA_DIR"), ".")
		add(home, "snap/chromium", "snap/brave", ".var/app/com.google.Chrome", ".var/app/org.chromium.Chromium", ".var/app/com.microsoft.Edge", ".var/app/com.brave.Browser")
	}
	return folders
}

// realPath follows the links in as much of a path as exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	} else if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

// personalFolderOf returns the one of folders that a profile lies in, or nothing.
func personalFolderOf(profile string, folders []string) string {
	// Two of the systems ignore case as a rule.
	profile = strings.ToLower(realPath(profile))
	for _, folder := range folders {
		rest, inside := strings.CutPrefix(profile, strings.ToLower(realPath(folder)))
		if strings.HasPrefix(rest, string(filepath.Separator)+snapFolder+string(filepath.Separator)) {
			continue
		}
		if first, _, _ := strings.Cut(rest, string(filepath.Separator)); inside && (first == "" || isChannel(first)) {
			return folder
		}
	}
	return ""
}

func isChannel(suffix string) bool {
	return slices.Contains([]string{"beta", "dev", "unstable", "canary", "sxs"}, strings.TrimLeft(suffix, " -"))
}

func refusePersonalProfile(profile string) error {
	if folder := personalFolderOf(profile, personalFolders(runtime.GOOS, os.Getenv)); folder != "" {
		return fmt.Errorf("the profile %q leads into %s, the folder of your everyday browser, which is never used; choose another --profile, or sign in with the login command", filepath.Base(profile), folder)
	}
	return nil
}
