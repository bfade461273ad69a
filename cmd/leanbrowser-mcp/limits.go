package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/leanbrowser/leanbrowser-mcp/internal/config"
)

// keepLimits sees to it that no slip in the settings widens what may be reached: an empty value, as an
// unset shell variable leaves, or a setting that is given twice. stored is what the config file has.
func (f *flags) keepLimits(args []string, stored map[string][]string) error {
	weaker := func(name string) []string {
		flag, _ := settingNamed(f.parsed.Model, name)
		return slices.DeleteFunc(append(slices.Clone(stored[name]), os.Getenv(flag.Envs[0])), func(value string) bool { return value == "" })
	}
	if err := f.refuseEmptyLists(); err != nil {
		return err
	}
	if f.Proxy == "" && len(weaker("proxy")) > 0 {
		return errors.New("--proxy is empty, and would lift the proxy that is set; give its address, or unset it where it is set")
	}
	// The default is the narrowest, so only an --authority that is not the last can be narrower than the one in force.
	widths := []string{"public", "local", "sovereign"}
	for _, given := range valuesOf("--authority", args) {
		if at := slices.Index(widths, given); at >= 0 && at < slices.Index(widths, f.Authority) {
			return fmt.Errorf("--authority is given as %s and as %s; keep one", given, f.Authority)
		}
	}
	for _, list := range weaker("deny") {
		for _, destination := range kong.SplitEscaped(list, ',') {
			if !slices.Contains(f.Deny, destination) {
				f.Deny = append(f.Deny, destination)
			}
		}
	}
	return nil
}

// refuseEmptyLists refuses an only or a deny that was given and names nothing.
func (f *flags) refuseEmptyLists() error {
	switch {
	case len(f.Only) == 0 && f.source("only") != config.FromDefault:
		return errEmptyOnly
	case len(f.Deny) == 0 && f.source("deny") == config.FromFlag:
		return errors.New("--deny is empty; name a destination, or leave it out. 'config unset deny' removes a stored list")
	}
	return nil
}

var errEmptyOnly = errors.New("--only is empty, which would open every destination; name one, or leave it out. 'config unset only' removes a stored list")

// valuesOf returns each value that a command line gives a flag, of which kong keeps only the last.
func valuesOf(flag string, args []string) (values []string) {
	for i, arg := range args {
		if arg == "--" {
			break
		} else if value, ok := strings.CutPrefix(arg, flag+"="); ok {
			values = append(values, value)
		} else if arg == flag && i+1 < len(args) {
			values = append(values, args[i+1])
		}
	}
	return values
}
