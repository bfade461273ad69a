package main

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// door is where an agent's calls go: to an MCP server, or to a shell.
type door interface {
	do(context.Context, call) (string, error)
	close()
}

// attempt is a script at work on one task. It holds the script to what an agent could know:
// a ref comes from a reply, and a «name» from a reply or from the task's guesses.
//
// Like a test it ends at its first failure, and so it can start applications as a [testapps.T].
type attempt struct {
	ctx      context.Context
	door     door
	guesses  []string
	history  []exchange
	cleanups []func()
}

type failure struct{ error }

func (a *attempt) Helper()          {}
func (a *attempt) Cleanup(f func()) { a.cleanups = append(a.cleanups, f) }

func (a *attempt) Fatalf(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) }

func (a *attempt) check(err error) {
	if err != nil {
		a.Fatalf("%w", err)
	}
}

// run does the work and the cleanups, and returns what Fatalf was told.
func (a *attempt) run(work func()) (err error) {
	defer func() {
		for _, cleanup := range slices.Backward(a.cleanups) {
			cleanup()
		}
		switch r := recover().(type) {
		case nil:
		case failure:
			err = r.error
		default:
			panic(r)
		}
	}()
	work()
	return nil
}

var (
	markedName = regexp.MustCompile(`«(.*?)»`)
	unmarked   = strings.NewReplacer("«", "", "»", "")
	peerRef    = regexp.MustCompile(`\b(?:ref|uid)=(\w+)`)
)

func (a *attempt) call(tool string, arguments object) {
	for key, value := range arguments {
		text, ok := value.(string)
		if !ok {
			continue
		}
		for _, name := range markedName.FindAllStringSubmatch(text, -1) {
			if !slices.Contains(a.guesses, name[1]) && !a.hasSeen(name[1]) {
				a.Fatalf("no reply has shown %q", name[1])
			}
		}
		arguments[key] = unmarked.Replace(text)
	}
	c := call{tool, arguments}
	reply, err := a.door.do(a.ctx, c)
	a.history = append(a.history, exchange{c, reply})
	a.check(err)
}

func (a *attempt) hasSeen(text string) bool {
	return slices.ContainsFunc(a.history, func(e exchange) bool { return strings.Contains(e.reply, text) })
}

// shown returns the first match of a pattern, and its groups, in the latest reply that has one.
func (a *attempt) shown(pattern string) []string {
	re := regexp.MustCompile(pattern)
	for _, e := range slices.Backward(a.history) {
		if match := re.FindStringSubmatch(e.reply); match != nil {
			return match
		}
	}
	a.Fatalf("no reply has shown /%s/", pattern)
	return nil
}

// ref returns the last of a peer's refs on the lines where a pattern was shown.
func (a *attempt) ref(pattern string) string {
	lines := a.shown(".*" + pattern + ".*")[0]
	refs := peerRef.FindAllStringSubmatch(lines, -1)
	if refs == nil {
		a.Fatalf("no ref is in %q", lines)
	}
	return refs[len(refs)-1][1]
}
