package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// agent stands in for a model: its calls are scripted.
type agent struct {
	session *sdk.ClientSession
	// slow puts pauses around each step of a batch, so that a recording can be followed.
	slow        bool
	calls, read int
}

var (
	snapshotID   = regexp.MustCompile(`(?m)^(s\d+) t\d+`)
	teapotButton = regexp.MustCompile(`Teapot.*\[(e\d+) button Add to cart\]`)
)

// buyTeapot returns the text of the confirmation.
func (a *agent) buyTeapot(ctx context.Context, url string) (string, error) {
	if _, err := a.call(ctx, "browser_open", `{"url":%q}`, url+"/sign-in"); err != nil {
		return "", err
	}
	products, err := a.batch(ctx, "type Email "+customer, "type Password "+password, "click role=button name='Sign in' expect=Products")
	if err != nil {
		return "", err
	}
	snapshot, button := snapshotID.FindStringSubmatch(products), teapotButton.FindStringSubmatch(products)
	if snapshot == nil || button == nil {
		return "", errors.New("the reply shows no button for the teapot")
	}
	if _, err := a.call(ctx, "browser_act", `{"kind":"click","ref":%q,"snapshot_id":%q}`, button[1], snapshot[1]); err != nil {
		return "", err
	}
	return a.batch(ctx, "click Checkout", "type Address '12 Mill Lane'", "select Delivery Express", "check 'Gift wrap'", "click 'Place order' expect='Order confirmed'")
}

func (a *agent) batch(ctx context.Context, steps ...string) (string, error) {
	if a.slow {
		const pause = "wait ms=900"
		steps = []string{pause, strings.Join(steps, "\n"+pause+"\n"), pause}
	}
	return a.call(ctx, "browser_batch", `{"do":%q}`, strings.Join(steps, "\n"))
}

// call prints a call and its reply, and returns the reply's text.
func (a *agent) call(ctx context.Context, tool, format string, args ...any) (string, error) {
	arguments := fmt.Sprintf(format, args...)
	fmt.Printf("\n> %s %s\n", tool, strings.ReplaceAll(arguments, password, "(the password)"))
	result, err := a.session.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return "", fmt.Errorf("%s: %w", tool, err)
	}
	var reply string
	for _, content := range result.Content {
		if text, ok := content.(*sdk.TextContent); ok {
			reply += text.Text
		}
	}
	if strings.Contains(reply, password) {
		return "", fmt.Errorf("the reply of %s holds the password", tool)
	}
	a.calls, a.read = a.calls+1, a.read+len(reply)
	fmt.Println(reply)
	if result.IsError {
		return "", fmt.Errorf("%s failed; if the browser did not start, `leanbrowser-mcp doctor` tells why", tool)
	}
	return reply, nil
}
