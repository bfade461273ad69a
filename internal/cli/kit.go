package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
)

// kit is what a command runs a browser with. Each feature adds its hooks and its tools.
type kit struct {
	options browser.Options
	table   []tools.Tool
	// groups are those whose tools will be served. A command that serves no tools has none.
	groups []string
	// span makes one line of the journal of a run that a command makes.
	span func(context.Context) (context.Context, func(error))
	// cleanups run once the browser has closed.
	cleanups []func()
}

// features touch no file and no network until they are used, since hosts wait for a server's start.
// The journal is last, as it meters the others' tools.
var features = []func(*flags, *kit) error{addSite, addSecrets, addAttachment, addIntents, addFlows, addReaders, addDiagnostics, addSearch, addGoal, addJournal}

func (f *flags) kit(groups ...string) (*kit, error) {
	options, err := f.options()
	if err != nil {
		return nil, err
	}
	k := &kit{options: options, table: tools.Core(), groups: groups}
	for _, add := range features {
		if err := add(f, k); err != nil {
			return nil, err
		}
	}
	return k, nil
}

// serverKit is the kit of the MCP server, with the groups that --tools asks for.
func (f *flags) serverKit() (*kit, error) {
	groups, err := f.groups()
	if err != nil {
		return nil, err
	}
	return f.kit(groups...)
}

// vet refuses the settings that a server would refuse at its start. It starts no Chrome.
func (f *flags) vet(ctx context.Context) error {
	k, err := f.serverKit()
	if err != nil {
		return err
	}
	return k.vet(ctx)
}

// groups returns what --tools asks for.
func (f *flags) groups() (groups []string, err error) {
	for _, word := range f.Tools {
		switch word = strings.ToLower(strings.TrimSpace(word)); {
		case word == "all":
			groups = append(groups, tools.Groups()...)
		case slices.Contains(tools.Groups(), word):
			groups = append(groups, word)
		case word != "" && word != "core":
			return nil, usageError{fmt.Errorf("--tools %q: the groups are %s, or all", word, strings.Join(tools.Groups(), ", "))}
		}
	}
	return groups, nil
}

func (k *kit) serves(group string) bool { return slices.Contains(k.groups, group) }

// change replaces a tool of the table with one made from it.
func (k *kit) change(name string, change func(tools.Tool) tools.Tool) {
	at := slices.IndexFunc(k.table, func(tool tools.Tool) bool { return tool.Name == name })
	k.table[at] = change(k.table[at])
}

// onAttempt adds one more function to be told of each step.
func (k *kit) onAttempt(tell func(context.Context, browser.Attempt)) {
	earlier := k.options.OnAttempt
	k.options.OnAttempt = func(ctx context.Context, attempt browser.Attempt) {
		if earlier != nil {
			earlier(ctx, attempt)
		}
		tell(ctx, attempt)
	}
}

// run does work with a browser, and leaves no Chrome behind.
func (k *kit) run(ctx context.Context, work func(*browser.Browser) error) error {
	for _, cleanup := range k.cleanups {
		defer cleanup()
	}
	b, err := browser.Launch(ctx, k.options)
	if err != nil {
		return usageError{err}
	}
	defer b.Close()
	return work(b)
}

// vet refuses options that no browser could start with. Chrome itself would start only for a call.
func (k *kit) vet(ctx context.Context) error {
	return k.run(ctx, func(*browser.Browser) error { return nil })
}

// withBrowser is run for a command that adds nothing to the kit.
func (f *flags) withBrowser(ctx context.Context, work func(*browser.Browser) error) error {
	k, err := f.kit()
	if err != nil {
		return err
	}
	return k.run(ctx, work)
}
