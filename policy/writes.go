package policy

import (
	"fmt"
	"slices"
	"strings"
)

// everyHost is the value of Config.ReadOnly or Config.Confirm that covers them all.
const everyHost = "*"

// WriteRule is an entry of Config.ReadOnly or Config.Confirm. A write is any request but a GET, HEAD or OPTIONS.
type WriteRule struct {
	// Confirm means that a person may let a write go.
	Confirm bool
	// Host is the pattern, or empty for every host.
	Host string
}

// String returns the command-line flag that sets the rule.
func (r WriteRule) String() string {
	flag, host := "--read-only", r.Host
	if r.Confirm {
		flag = "--confirm"
	}
	if host == "" {
		host = "'" + everyHost + "'"
	}
	return flag + " " + host
}

// guarded are the destinations of one of the two flags.
type guarded struct {
	named patterns
	all   bool
}

// switchWords are valid hosts, but whoever writes one takes the flag for a switch, and would be left with no guard.
var switchWords = []string{"true", "false", "yes", "no", "on", "off", "1", "0", "all"}

func parseGuarded(flag string, values []string) (g guarded, err error) {
	var named []string
	for _, value := range values {
		switch word := strings.ToLower(strings.TrimSpace(value)); {
		case word == everyHost:
			g.all = true
		case slices.Contains(switchWords, word):
			return g, fmt.Errorf("%s %q: it is no switch; give a host, such as example.com, or '*' for every host", flag, value)
		default:
			named = append(named, value)
		}
	}
	g.named, err = parsePatterns(flag, named)
	return g, err
}

// GuardsWrites tells whether any destination has a WriteRule.
func (p *Policy) GuardsWrites() bool {
	return p.readOnly.all || p.confirm.all || len(p.readOnly.named)+len(p.confirm.named) > 0
}

// WriteRule returns the rule for writes to host and port, if they have one. ReadOnly beats Confirm.
// While there is any rule, a host that cannot be read is read-only.
func (p *Policy) WriteRule(host string, port int) (WriteRule, bool) {
	d, err := parseDestination(host, port)
	if err != nil {
		return WriteRule{}, p.GuardsWrites()
	}
	if named, ok := p.readOnly.named.find(d); ok {
		return WriteRule{Host: named.String()}, true
	}
	if p.readOnly.all {
		return WriteRule{}, true
	}
	if named, ok := p.confirm.named.find(d); ok {
		return WriteRule{Confirm: true, Host: named.String()}, true
	}
	return WriteRule{Confirm: p.confirm.all}, p.confirm.all
}
