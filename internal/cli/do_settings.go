package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/serve/shell"
	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/config"
)

// givenSettings are those of the line's flags and of the variables, with paths in full. The config file is each server's to read.
func givenSettings(line *kong.Context) (shell.Settings, error) {
	given := shell.Settings{}
	for _, flag := range config.Flags(line.Model) {
		values := map[string]string{}
		if config.InEnvironment(flag) {
			values[flag.Envs[0]] = os.Getenv(flag.Envs[0])
		}
		if config.Source(line, flag.Name) == config.FromFlag {
			values["--"+flag.Name] = asOneValue(flag)
		}
		for name, value := range values {
			if config.IsPath(flag, value) {
				full, err := filepath.Abs(app.ExpandHome(value))
				if err != nil {
					return nil, err
				}
				value = full
			}
			given[name] = value
		}
	}
	return given, nil
}

// asOneValue writes a flag's value, or all of a repeated one's, as one use of the flag would give it.
func asOneValue(flag *kong.Flag) string {
	list, isList := flag.Target.Interface().([]string)
	switch {
	case !isList:
		return fmt.Sprint(flag.Target.Interface())
	case flag.Tag.Sep == -1:
		return strings.Join(list, "\n")
	}
	return kong.JoinEscaped(list, flag.Tag.Sep)
}
