//go:build widgets

package browser

import (
	"context"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

// Overlooked lends the oracle to the widget tests of package e2e. No other build has it.
func (b *Browser) Overlooked(ctx context.Context) ([]string, error) {
	t, err := b.findTab("")
	if t == nil {
		return nil, err
	}
	return chrome.Overlooked(ctx, t.Tab)
}
