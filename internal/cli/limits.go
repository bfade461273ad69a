package cli

import (
	"errors"
	"os"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/config"
)

// keepLimits refuses an empty value, as an unset shell variable leaves, that would widen what may be reached.
// stored is what the config file has.
func (f *flags) keepLimits(stored map[string][]string) error {
	proxy, _ := settingNamed(f.parsed.Model, "proxy")
	switch {
	case len(f.Only) == 0 && f.source("only") != config.FromDefault:
		return errEmptyOnly
	case len(f.Deny) == 0 && f.source("deny") == config.FromFlag:
		return errors.New("--deny is empty; name a destination, or leave it out. 'config unset deny' removes a stored list")
	case f.Proxy == "" && strings.Join(stored["proxy"], "")+os.Getenv(proxy.Envs[0]) != "":
		return errors.New("--proxy is empty, and would lift the proxy that is set; give its address, or unset it where it is set")
	}
	return nil
}

var errEmptyOnly = errors.New("--only is empty, which would open every destination; name one, or leave it out. 'config unset only' removes a stored list")
