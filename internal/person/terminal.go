package person

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lines"
)

// typeAhead is how long input must have been silent before a question is shown, so that nothing typed earlier answers it.
const typeAhead = 200 * time.Millisecond

// OnTerminal asks one question at a time. It reads nothing before the first, or after ctx ends.
func OnTerminal(ctx context.Context, in io.Reader, out io.Writer) Show {
	input := sync.OnceValue(func() <-chan lines.Line { return lines.Read(ctx, in) })
	var turn sync.Mutex
	return func(open context.Context, q Open, reply func(browser.Answer, error)) {
		go func() {
			turn.Lock()
			defer turn.Unlock()
			if open.Err() == nil {
				reply(converse(open, q.Question, input(), out), nil)
			}
		}()
	}
}

// converse takes the end of input for no.
func converse(ctx context.Context, q browser.Question, input <-chan lines.Line, out io.Writer) browser.Answer {
	yes := q.Choices
	if len(yes) == 0 {
		yes = []string{"yes"}
	}
	prompt := fmt.Sprintf("[%s/no] ", strings.Join(yes, "/"))
	for show := time.After(typeAhead); ; {
		select {
		case <-show:
			show = nil
			fmt.Fprintf(out, "%s\n%s", q.Text, prompt)
		case <-ctx.Done():
			fmt.Fprintln(out)
			return browser.Answer{}
		case line, ok := <-input:
			typed := func(word string) bool { return strings.HasPrefix(word, strings.ToLower(string(line.Text))) }
			switch i := slices.IndexFunc(yes, typed); {
			case ok && show != nil:
				show = time.After(typeAhead)
			case !ok || typed("no"):
				return browser.Answer{}
			case i < 0:
				fmt.Fprint(out, prompt)
			case len(q.Choices) == 0:
				return browser.Answer{Yes: true}
			default:
				return browser.Answer{Yes: true, Choice: yes[i]}
			}
		}
	}
}
