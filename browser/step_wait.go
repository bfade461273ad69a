package browser

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

func init() { handlers["wait"] = handler{check: checkWait, run: (*attempt).wait} }

func checkWait(s Step) error {
	switch condition := strings.TrimSpace(s.Text) != "" || s.URL != "" || s.hasTarget(); {
	case condition && s.MS > 0:
		return fail(code.InvalidParams, "ms is a plain pause; to bound a wait for something, use timeout_ms")
	case !condition && (s.MS == 0 || s.Gone):
		return fail(code.InvalidParams, "wait needs text, url or a target to wait for, or ms")
	}
	return nil
}

func (a *attempt) wait(ctx context.Context) error {
	s := a.step
	if s.MS > 0 {
		select {
		case <-time.After(time.Duration(s.MS) * time.Millisecond):
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	met, err := a.until(ctx, func(ctx context.Context) (bool, error) {
		there, err := a.isThere(ctx, false)
		return err == nil && there != s.Gone, err
	})
	if err == nil && !met && s.picks() && !s.Gone {
		met, err = a.isThere(ctx, true)
	}
	if errors.Is(err, chrome.ErrTabClosed) {
		// A popup that closes while it is waited on hands the wait to its opener.
		if a.leaveClosedTab(ctx); a.tab != nil {
			return a.wait(ctx)
		}
	}
	if met {
		a.forgetLoading()
	}
	if err != nil || met {
		return err
	}
	var parts []string
	if s.URL != "" {
		parts = append(parts, "an address with "+a.quote(a.safeURL(s.URL)))
	}
	if s.hasTarget() {
		parts = append(parts, a.label(s))
	}
	if s.Text != "" {
		parts = append(parts, "the text "+a.quote(s.Text))
	}
	state := "did not appear in"
	if s.Gone {
		state = "is still there after"
	}
	return fail(code.Timeout, "%s %s %s", strings.Join(parts, " with "), state, s.timeout(defaultTimeout))
}

// isThere tells whether all that a wait names is on the page now. On the last look its target may be healed.
func (a *attempt) isThere(ctx context.Context, last bool) (bool, error) {
	s := a.step
	if s.URL != "" {
		address := a.tab.State().URL
		decoded, _ := url.PathUnescape(address)
		if !strings.Contains(address, s.URL) && !strings.Contains(decoded, s.URL) {
			return false, nil
		}
	}
	nodes, err := a.waitedOn(ctx, last)
	if len(nodes) == 1 && s.hasTarget() && (a.told.Target == nil || !s.Gone) {
		a.describe(ctx, s, nodes[0])
	}
	if err != nil || s.Text == "" {
		return len(nodes) > 0, err
	}
	for _, node := range nodes {
		if found, err := a.tab.HasText(ctx, node, s.Text, false); err != nil || found {
			return found, err
		}
	}
	return false, nil
}

// waitedOn returns the shown elements that the target means; with no target, the page, as no node.
func (a *attempt) waitedOn(ctx context.Context, last bool) (nodes []chrome.Node, err error) {
	s := a.step
	if !s.hasTarget() {
		return []chrome.Node{{}}, nil
	}
	if s.picks() {
		return a.pickedAndShown(ctx, last)
	}
	if s.Ref != "" {
		node, err := a.nodeOf(s.Ref)
		if err != nil {
			if s.Gone {
				err = nil
			}
			return nil, err
		}
		if visible, err := node.Visible(ctx); !visible {
			return nil, err
		}
		return []chrome.Node{node}, nil
	}
	all, err := a.candidates(ctx, s, false)
	for _, c := range best(all, s, forAny) {
		if !c.Hidden {
			nodes = append(nodes, c.Node)
		}
	}
	return nodes, err
}

func (a *attempt) pickedAndShown(ctx context.Context, last bool) (nodes []chrome.Node, err error) {
	var p picked
	if !last {
		p, err = a.askPicker(ctx, a.step, false)
	} else if p, err = a.lastLook(ctx, a.step); err == nil {
		_, err = a.take(a.step, p)
	}
	for _, each := range p.found {
		if visible, _ := each.Node.Visible(ctx); visible && err == nil {
			nodes = append(nodes, each.Node)
		}
	}
	return nodes, err
}
