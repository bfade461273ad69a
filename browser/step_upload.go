package browser

import (
	"context"
	"errors"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

func init() {
	handlers["upload"] = handler{check: checkUpload, run: (*attempt).upload, plan: planUpload}
}

func checkUpload(s Step) error {
	if len(s.Files) == 0 {
		return fail(code.InvalidParams, "upload needs files")
	}
	return nil
}

var errFilesNotTaken = fail(code.ValueRejected, "the files were not taken")

// upload fills the target's file input. Where there is none it tries both a click, for the
// chooser that may open, and a drop: first the one that the target looks made for.
func (a *attempt) upload(ctx context.Context) error {
	given, err := a.uploadsOf(a.step.Files)
	if err != nil {
		return err
	}
	var target chrome.Node
	var input chrome.FileInput
	var at chrome.Point
	if err := a.reach(ctx, a.step, forUpload, func(ctx context.Context, node chrome.Node) (err error) {
		if err := checkNotStale(ctx, node); err != nil {
			return err
		}
		switch input, err = node.FileInput(ctx); {
		case err != nil:
			return err
		case input.Node.IsZero():
			target = node
			at, err = a.pointAt(ctx, node)
			return err
		case input.Disabled:
			return &chrome.Obstacle{Why: "disabled", Cause: chrome.Disabled}
		}
		if err := given.fit(input.Wants, a.label(a.step)); err != nil {
			return err
		}
		return a.tab.Begin(ctx)
	}); err != nil {
		return err
	}
	if !input.Node.IsZero() {
		_, err = a.dispatch(ctx, sending{target: input.Node}, func(ctx context.Context) error { return input.Choose(ctx, given.paths) })
		return err
	}
	first, second := a.dropFiles, a.chooseFiles
	if input.Clickable {
		first, second = second, first
	}
	tab := a.tab
	if err = first(ctx, target, at, given); errors.Is(err, errFilesNotTaken) && a.tab == tab {
		aimCtx, cancel := a.ask(ctx)
		defer cancel()
		if at, moved := a.pointAt(aimCtx, target); moved == nil {
			err = second(ctx, target, at, given)
		}
	}
	if errors.Is(err, errFilesNotTaken) {
		return fail(code.ValueRejected, "%s opened no file chooser, and took no drop of the files; target the file input, its button or the drop zone", a.label(a.step))
	}
	return err
}

func (a *attempt) chooseFiles(ctx context.Context, target chrome.Node, at chrome.Point, given uploads) error {
	patience := a.step.timeout(defaultTimeout)
	_, err := a.dispatch(ctx, sending{target: target, limit: patience + defaultTimeout}, func(ctx context.Context) error {
		if err := a.leftClick(at)(ctx); err != nil {
			return err
		}
		waitCtx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		chooser, err := a.tab.AwaitChooser(waitCtx)
		if ctx.Err() == nil && (errors.Is(err, context.DeadlineExceeded) || errors.Is(err, chrome.ErrDialog) || errors.Is(err, chrome.ErrTabClosed)) {
			return errFilesNotTaken
		}
		if err == nil {
			err = given.fit(chooser.Wants, a.label(a.step))
		}
		if err != nil {
			return err
		}
		return chooser.Choose(ctx, given.paths)
	})
	return err
}

func (a *attempt) dropFiles(ctx context.Context, target chrome.Node, at chrome.Point, given uploads) error {
	_, err := a.dispatch(ctx, sending{target: target}, func(ctx context.Context) error {
		taken, err := target.DropFiles(ctx, at, given.paths)
		if err == nil && !taken {
			return errFilesNotTaken
		}
		a.tab.MarkChanged()
		return err
	})
	return err
}

func planUpload(b *Browser, s Step, planned *receipts.PlannedStep) {
	_, err := b.uploadsOf(s.Files)
	planned.Policy = b.verdict(err)
}
