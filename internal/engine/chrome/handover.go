package chrome

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/target"
)

// portFile is where Chrome writes the debugging port that it has chosen.
func (w *workspace) portFile() string { return filepath.Join(w.profile, "DevToolsActivePort") }

// HandOver leaves a Chrome that was launched with Config.OpenPort to another program, and returns the port.
func (b *Browser) HandOver(ctx context.Context) (port int, err error) {
	if err := do(ctx, b.root, target.SetAutoAttach, target.SetAutoAttachParams{Flatten: new(true)}); err != nil {
		return 0, err
	}
	for {
		text, _ := os.ReadFile(b.workspace.portFile())
		if line, _, whole := strings.Cut(string(text), "\n"); whole {
			return strconv.Atoi(strings.TrimSpace(line))
		}
		select {
		case <-ctx.Done():
			return 0, fmt.Errorf("the browser opened no debugging port, which a managed policy may forbid: %w", context.Cause(ctx))
		case <-time.After(20 * time.Millisecond):
		}
	}
}
