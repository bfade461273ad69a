package browser

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/leanbrowser/leanbrowser-mcp/internal/chrome"
)

func checkUpload(s Step) error {
	if len(s.Files) == 0 {
		return fail(codeInvalidParams, "upload needs files")
	}
	return nil
}

var errUploadsOff = fail(codeNotPermitted, "uploads are off; start the server with --upload-dir DIR")

// uploadPaths returns the real paths of files that lie under the upload folder.
func (b *Browser) uploadPaths(files []string) ([]string, error) {
	dir := b.options.UploadDir
	if dir == "" {
		return nil, errUploadsOff
	}
	root, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, fail(codeNotPermitted, "--upload-dir %s cannot be read", dir)
	}
	under := func(root, path string) bool {
		relative, err := filepath.Rel(root, path)
		return err == nil && filepath.IsLocal(relative)
	}
	var paths []string
	for _, file := range files {
		path := filepath.Clean(file)
		if !filepath.IsAbs(path) {
			path = filepath.Join(root, path)
		}
		resolved, err := filepath.EvalSymlinks(path)
		// Whether a file outside the folder exists is not told.
		if (err == nil && !under(root, resolved)) || (err != nil && !under(root, path) && !under(dir, path)) {
			return nil, fail(codeNotPermitted, "%s is not under --upload-dir %s", b.quote(file), dir)
		}
		if info, err := os.Stat(resolved); err != nil || !info.Mode().IsRegular() {
			return nil, fail(codeNotFound, "there is no file %s in %s", b.quote(file), dir)
		}
		paths = append(paths, resolved)
	}
	return paths, nil
}

func (a *attempt) upload(ctx context.Context) error {
	paths, err := a.uploadPaths(a.step.Files)
	if err != nil {
		return err
	}
	takesOne := fail(codeInvalidParams, "%s takes one file only", a.label(a.step))
	var target chrome.Node
	var input chrome.FileInput
	var at chrome.Point
	if err := a.reach(ctx, a.step, forUpload, func(ctx context.Context, node chrome.Node) (err error) {
		if err := stillMeant(ctx, node); err != nil {
			return err
		}
		switch input, err = node.FileInput(ctx); {
		case err != nil:
			return err
		case input.Node.IsZero():
			target = node
			at, err = a.poise(ctx, node)
			return err
		case input.Disabled:
			return &chrome.Obstacle{Why: "disabled"}
		case len(paths) > 1 && !input.Multiple:
			return takesOne
		}
		target = input.Node
		return a.tab.Begin(ctx)
	}); err != nil {
		return err
	}
	patience := a.step.timeout(defaultTimeout)
	_, err = a.dispatch(ctx, sending{target: target, limit: patience + defaultTimeout}, func(ctx context.Context) error {
		if !input.Node.IsZero() {
			return input.Node.SetFiles(ctx, paths)
		}
		if err := a.leftClick(at)(ctx); err != nil {
			return err
		}
		waitCtx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		switch chooser, err := a.tab.AwaitChooser(waitCtx); {
		case ctx.Err() == nil && (errors.Is(err, context.DeadlineExceeded) || errors.Is(err, chrome.ErrDialog) || errors.Is(err, chrome.ErrTabClosed)):
			return fail(codeValueRejected, "%s was clicked, but opened no file chooser; target the file input or its button", a.label(a.step))
		case err != nil:
			return err
		case len(paths) > 1 && !chooser.Multiple:
			return takesOne
		default:
			return chooser.Choose(ctx, paths)
		}
	})
	return err
}
