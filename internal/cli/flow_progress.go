package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// progressMeter keeps a line on standard error, if that is a terminal, with how far some runs have come and the time left.
type progressMeter struct {
	// noun is what is run.
	noun  string
	began time.Time
	// width is zero with no terminal.
	width int
	shown bool
}

func newProgressMeter(noun string) *progressMeter {
	return &progressMeter{noun: noun, began: time.Now(), width: errorWidth()}
}

// errorWidth is that of standard error, or zero if it is no terminal.
func errorWidth() int {
	width, _, err := term.GetSize(int(os.Stderr.Fd()))
	if err == nil && width < 20 {
		return 80
	}
	return max(width, 0)
}

func (m *progressMeter) show(ended, total int) {
	if m.clear(); m.width > 0 && ended < total {
		fmt.Fprint(os.Stderr, snapshot.Shorten(progressLine(m.noun, ended, total, time.Since(m.began)), m.width-1))
		m.shown = true
	}
}

func (m *progressMeter) clear() {
	if m.shown {
		fmt.Fprint(os.Stderr, "\r"+strings.Repeat(" ", m.width-1)+"\r")
	}
	m.shown = false
}

// print puts text on standard output, which may be the same terminal.
func (m *progressMeter) print(text string) {
	m.clear()
	_, _ = io.WriteString(stdout, text)
}

func progressLine(noun string, ended, total int, spent time.Duration) string {
	line := fmt.Sprintf("%s of %s", figures.Count(ended), figures.Counted(total, noun))
	if ended == 0 {
		return line
	}
	each := spent / time.Duration(ended)
	left := each * time.Duration(total-ended)
	about := roughDuration(left)
	if left < 2*time.Minute {
		about = figures.Counted(int(left.Seconds())+1, "second")
	}
	return fmt.Sprintf("%s, %s a minute, about %s left", line, figures.Count(60/each.Seconds()), about)
}

// terminalProgress shows each step as it begins and ends, if standard error is a terminal.
func terminalProgress() func(index, total int, step flow.StepRun) {
	width := errorWidth()
	if width == 0 {
		return nil
	}
	return func(index, total int, step flow.StepRun) {
		if line := stepLine(index, total, step); step.Status == "" {
			fmt.Fprint(os.Stderr, snapshot.Shorten(line, width-1))
		} else {
			fmt.Fprintln(os.Stderr, "\r"+strings.Repeat(" ", width-1)+"\r"+line)
		}
	}
}
