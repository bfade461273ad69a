package app

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/config"
)

// loopbackHosts are what --dev allows. A public name that resolves to loopback stays shut, or DNS rebinding would get in.
var loopbackHosts = []string{"localhost", "*.localhost", "127.0.0.1", "[::1]"}

func (a *App) allowed() []string {
	if a.Dev {
		return slices.Concat(a.Allow, loopbackHosts)
	}
	return a.Allow
}

// flagsToOpen names the two flags that open a loopback destination.
func flagsToOpen(destination string) string {
	return "--allow " + shellWord(destination) + " (or --dev, for every local port)"
}

// byRunningAgain is how a command that has its own browser reaches a loopback destination.
func byRunningAgain(destination string) string {
	return "run the command again with " + flagsToOpen(destination)
}

// byRestarting is how a server that a host starts does. A stored list replaces the earlier one, and loses to a flag or a variable.
func (a *App) byRestarting(destination string) string {
	words := []string{"dev", "true"}
	if from := a.Source("allow"); from == config.FromDefault || from == config.FromFile {
		words = slices.Concat([]string{"allow"}, a.Allow, []string{destination})
	}
	for i := range words {
		words[i] = shellWord(words[i])
	}
	return fmt.Sprintf("the user runs `leanbrowser-mcp config set %s`, or gives the server %s; either needs a restart of this server",
		strings.Join(words, " "), flagsToOpen(destination))
}

// byClosing is how a shell session does.
func byClosing(closeCommand string) func(string) string {
	return func(destination string) string {
		return fmt.Sprintf("run `%s`, then `do` again with the session's flags and %s; nothing else needs a restart", closeCommand, flagsToOpen(destination))
	}
}

var plainWord = regexp.MustCompile(`^[\w.:-]+$`)

// shellWord keeps a host, which a page may have chosen, one word of a command.
func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
