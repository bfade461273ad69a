package browser

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

// maxFolderEntries is how many files and folders a folder that is uploaded may hold.
const maxFolderEntries = 10_000

var errUploadsOff = fail(code.NotPermitted, "uploads are off; start the server with --upload-dir DIR")

// uploads are the real paths of what a step gives a page.
type uploads struct {
	paths   []string
	folders int
}

// fit says why an input cannot take them.
func (u uploads) fit(wants chrome.Wants, label string) error {
	switch {
	case wants.Folder && (u.folders != 1 || len(u.paths) != 1):
		return fail(code.InvalidParams, "%s takes one folder; name that in files", label)
	case !wants.Folder && u.folders > 0:
		return fail(code.InvalidParams, "%s takes no folder; name the files in it", label)
	case len(u.paths) > 1 && !wants.Multiple:
		return fail(code.InvalidParams, "%s takes one file only", label)
	}
	return nil
}

func under(root, path string) bool {
	relative, err := filepath.Rel(root, path)
	return err == nil && filepath.IsLocal(relative)
}

// uploadsOf finds files and folders that lie wholly under the upload folder.
func (b *Browser) uploadsOf(files []string) (u uploads, _ error) {
	dir := b.options.UploadDir
	if dir == "" {
		return u, errUploadsOff
	}
	root, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return u, fail(code.NotPermitted, "--upload-dir %s cannot be read", dir)
	}
	for _, file := range files {
		path := filepath.Clean(file)
		if !filepath.IsAbs(path) {
			path = filepath.Join(root, path)
		}
		resolved, err := filepath.EvalSymlinks(path)
		// Whether a file outside the folder exists is not told.
		if (err == nil && !under(root, resolved)) || (err != nil && !under(root, path) && !under(dir, path)) {
			return u, fail(code.NotPermitted, "%s is not under --upload-dir %s", b.quote(file), dir)
		}
		info, err := os.Stat(resolved)
		if err != nil || file == "" || (!info.Mode().IsRegular() && !info.IsDir()) {
			return u, fail(code.NotFound, "there is no file %s in %s", b.quote(file), dir)
		}
		if u.paths = append(u.paths, resolved); info.IsDir() {
			u.folders++
			walk := folderWalk{Browser: b, root: root}
			if err := walk.check(resolved, nil); err != nil {
				return u, err
			} else if walk.files == 0 {
				return u, fail(code.NotFound, "the folder %s holds no file", b.quote(file))
			}
		}
	}
	return u, nil
}

// folderWalk goes where Chrome would in listing a folder, which is through links too.
type folderWalk struct {
	*Browser
	root           string
	entries, files int
}

// check refuses a folder that leads out of the root, or back into one of those above it.
func (w *folderWalk) check(folder string, above []string) error {
	refuse := func(path, why string) error {
		relative, _ := filepath.Rel(w.root, path)
		return fail(code.NotPermitted, "%s %s, so its folder was not uploaded", w.quote(relative), why)
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return refuse(folder, "cannot be read")
	}
	if w.entries += len(entries); w.entries > maxFolderEntries {
		return fail(code.NotPermitted, "a folder may hold %d files at most; upload a part of it, or an archive", maxFolderEntries)
	}
	above = append(above, folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		resolved, err := filepath.EvalSymlinks(path)
		var info fs.FileInfo
		if err == nil {
			info, err = os.Stat(resolved)
		}
		switch {
		case err != nil || !under(w.root, resolved):
			return refuse(path, "is a link to no file under --upload-dir")
		case slices.Contains(above, resolved):
			return refuse(path, "is a link that leads in a circle")
		case info.IsDir():
			if err := w.check(resolved, above); err != nil {
				return err
			}
		case !info.Mode().IsRegular():
			return refuse(path, "is not a plain file")
		default:
			w.files++
		}
	}
	return nil
}
