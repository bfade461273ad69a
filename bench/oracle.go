package main

import (
	"context"
	"fmt"
	"os"
)

// content is what Chrome's accessibility tree says that a page holds.
type content struct {
	// texts has every text node, and controls the name of every control.
	texts, controls []string
}

// oracle is a Chrome of the benchmark's own, so that no server is the measure of the others.
type oracle struct {
	*child
	session string
}

func startOracle(ctx context.Context, l *lab) (*oracle, error) {
	cmd, err := l.command([]string{l.chrome, "--headless", "--remote-debugging-pipe", "--user-data-dir=profile", "--use-mock-keychain"})
	if err != nil {
		return nil, err
	}
	child, err := startChild(cmd, 0, func(in, out *os.File) { cmd.ExtraFiles = []*os.File{in, out} })
	if err != nil {
		return nil, err
	}
	o := &oracle{child: child}
	if err := o.attach(ctx); err != nil {
		o.close()
		return nil, err
	}
	return o, nil
}

// readContents returns the content of each URL.
func readContents(ctx context.Context, l *lab, urls []string) ([]content, error) {
	o, err := startOracle(ctx, l)
	if err != nil {
		return nil, err
	}
	defer o.close()
	contents := make([]content, len(urls))
	for i, url := range urls {
		if err := o.read(ctx, url, &contents[i]); err != nil {
			return nil, fmt.Errorf("%s: %w", url, err)
		}
	}
	return contents, nil
}

func (o *oracle) call(ctx context.Context, method string, params object, result any) error {
	m := object{"method": method, "params": params}
	if o.session != "" {
		m["sessionId"] = o.session
	}
	return o.request(ctx, m, result)
}

func (o *oracle) attach(ctx context.Context) error {
	var tab struct{ TargetID, SessionID string }
	if err := o.call(ctx, "Target.createTarget", object{"url": "about:blank"}, &tab); err != nil {
		return err
	}
	if err := o.call(ctx, "Target.attachToTarget", object{"targetId": tab.TargetID, "flatten": true}, &tab); err != nil {
		return err
	}
	o.session = tab.SessionID
	size := object{"width": viewportWidth, "height": viewportHeight, "deviceScaleFactor": 1, "mobile": false}
	return o.call(ctx, "Emulation.setDeviceMetricsOverride", size, nil)
}

const (
	loaded = `new Promise(done => document.readyState == "complete" ? done() : addEventListener("load", () => setTimeout(done)))`
	drawn  = `new Promise(done => requestAnimationFrame(() => setTimeout(done)))`
)

type frameTree struct {
	Frame       struct{ ID, UnreachableURL string }
	ChildFrames []frameTree
}

// evaluate decodes the value of an expression or its promise, unless value is nil.
func (o *oracle) evaluate(ctx context.Context, expression string, value any) error {
	var reply struct{ Result struct{ Value any } }
	reply.Result.Value = value
	return o.call(ctx, "Runtime.evaluate", object{"expression": expression, "awaitPromise": true}, &reply)
}

func (o *oracle) load(ctx context.Context, url string) error {
	var navigation struct{ ErrorText string }
	if err := o.call(ctx, "Page.navigate", object{"url": url}, &navigation); err != nil {
		return err
	}
	if navigation.ErrorText != "" {
		return fmt.Errorf("loading it: %s", navigation.ErrorText)
	}
	return o.evaluate(ctx, loaded, nil)
}

func (o *oracle) read(ctx context.Context, url string, into *content) error {
	if err := o.load(ctx, url); err != nil {
		return err
	}
	var page struct{ FrameTree frameTree }
	if err := o.call(ctx, "Page.getFrameTree", object{}, &page); err != nil {
		return err
	}
	return o.readFrames(ctx, page.FrameTree, into)
}

func (o *oracle) readFrames(ctx context.Context, frames frameTree, into *content) error {
	if frames.Frame.UnreachableURL != "" {
		return nil // Chrome's error page is not the page's content
	}
	var tree struct {
		Nodes []struct {
			Ignored    bool
			Role, Name struct{ Value string }
		}
	}
	if err := o.call(ctx, "Accessibility.getFullAXTree", object{"frameId": frames.Frame.ID}, &tree); err != nil {
		return err
	}
	for _, node := range tree.Nodes {
		switch {
		case node.Ignored:
		case node.Role.Value == "StaticText":
			into.texts = append(into.texts, node.Name.Value)
		case controlRoles[node.Role.Value]:
			into.controls = append(into.controls, node.Name.Value)
		}
	}
	for _, frame := range frames.ChildFrames {
		if err := o.readFrames(ctx, frame, into); err != nil {
			return err
		}
	}
	return nil
}
