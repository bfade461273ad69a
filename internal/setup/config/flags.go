package config

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/spell"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// Flags are those that every command takes, and that the config file can set.
func Flags(model *kong.Application) []*kong.Flag {
	return slices.DeleteFunc(slices.Clone(model.Flags), func(flag *kong.Flag) bool { return len(flag.Envs) == 0 })
}

// FlagNamed is one of Flags.
func FlagNamed(model *kong.Application, name string) (*kong.Flag, error) {
	var names []string
	for _, flag := range Flags(model) {
		if flag.Name == name {
			return flag, nil
		}
		names = append(names, flag.Name)
	}
	return nil, fmt.Errorf("there is no setting %.40q; the nearest is %s", name, spell.Nearest(name, names))
}

// InEnvironment tells whether a setting's variable is set.
func InEnvironment(flag *kong.Flag) bool {
	return slices.ContainsFunc(flag.Envs, func(name string) bool { return os.Getenv(name) != "" })
}

// IsPath tells whether a setting's value names a file or folder. An empty one names none, and a program's bare name is left to PATH.
func IsPath(flag *kong.Flag, value string) bool {
	kind := flag.PlaceHolder
	return value != "" && (kind == "DIR" || kind == "FILE" || (kind == "PATH" && filepath.Base(value) != value))
}

// Source says where a setting of a line got its value.
func Source(line *kong.Context, name string) string {
	for _, step := range line.Path {
		if step.Flag != nil && step.Flag.Name == name {
			if step.Resolved {
				return FromFile
			}
			return FromFlag
		}
	}
	if flag, err := FlagNamed(line.Model, name); err == nil && InEnvironment(flag) {
		return FromVariable
	}
	return FromDefault
}

// Values are those that a flag has been given, as a command line would give them.
func Values(flag *kong.Flag) []string {
	if values, isList := flag.Target.Interface().([]string); isList {
		return values
	}
	return []string{fmt.Sprint(flag.Target.Interface())}
}

// Elided stands in a shown address for a part that is hidden.
const Elided = "…"

// Shown is a value without what may be secret in it.
func Shown(flag *kong.Flag, value string) string {
	if flag.Tag.Has("secret") && value != "" {
		return "(hidden)"
	}
	if flag.PlaceHolder != "URL" {
		return snapshot.Clean(value)
	}
	// A proxy may be given with no scheme, and its password may hold anything.
	if at := strings.LastIndexByte(value, '@'); at >= 0 {
		scheme := ""
		if u, err := url.Parse(value); err == nil && u.Host != "" {
			scheme = u.Scheme + "://"
		}
		value = scheme + value[at+1:]
	}
	return snapshot.Clean(RedactServer(value))
}

// RedactServer is policy.RedactURL for an address that may be a private server's, whose token can be a folder of its path.
func RedactServer(address string) string {
	parts := strings.Split(policy.RedactURL(address), "/")
	for i := 3; i < len(parts); i++ {
		if folder, _, _ := strings.Cut(parts[i], "?"); policy.LooksSecret("", folder) {
			parts[i] = Elided + parts[i][len(folder):]
		}
	}
	return strings.Join(parts, "/")
}

// AllShown is Shown for each value. It is nil only for nil.
func AllShown(flag *kong.Flag, values []string) []string {
	shown := slices.Clone(values)
	for i, value := range values {
		shown[i] = Shown(flag, value)
	}
	return shown
}
