package policy

import (
	"errors"
	"fmt"
	"strings"
)

// A pattern is one value of --allow, --only or --deny.
type pattern struct {
	destination      // port 0 is any port
	subdomains  bool // the names below host, instead of host
}

type patterns []pattern

func parsePatterns(flag string, values []string) (patterns, error) {
	var list patterns
	for _, value := range values {
		p, err := parsePattern(strings.TrimSpace(value))
		if err != nil {
			return nil, fmt.Errorf("%s %q: %w; write HOST or HOST:PORT, such as example.com, *.example.com, localhost:3000 or [::1]:8080",
				flag, redactPattern(value), err)
		}
		list = append(list, p)
	}
	return list, nil
}

// redactPattern keeps a URL that was given as a pattern from leaking through the error.
func redactPattern(value string) string {
	if strings.ContainsAny(value, "@?#") {
		return RedactURL(value)
	}
	return value
}

func parsePattern(s string) (p pattern, err error) {
	s, p.subdomains = strings.CutPrefix(s, "*.")
	switch {
	case strings.ContainsAny(s, `/\?#@`):
		return p, errors.New("a scheme, path, user or address range cannot be matched")
	case strings.ContainsAny(s, ", "):
		return p, errors.New("each destination needs a flag of its own")
	case strings.Contains(s, "*"):
		return p, errors.New("* can only be the first label of a longer name")
	}
	// Trying the whole first lets an IPv6 address go without brackets.
	if p.host, err = parseHost(s); err != nil {
		name, port := splitPort(s)
		if p.host, err = parseHost(name); err != nil {
			return p, errors.New("the host is not a valid name or IP address")
		}
		if p.port, err = parsePort(port); err != nil {
			return p, err
		}
	}
	if p.subdomains && p.addr.IsValid() {
		return p, errors.New("an IP address has no subdomains")
	}
	return p, nil
}

func (p pattern) String() string {
	s := p.name
	if p.port != 0 {
		s = p.destination.String()
	}
	if p.subdomains {
		return "*." + s
	}
	return s
}

func (p pattern) match(d destination) bool {
	switch {
	case p.port != 0 && p.port != d.port:
		return false
	case p.addr.IsValid():
		return p.addr == d.addr
	case p.subdomains:
		return strings.HasSuffix(d.name, "."+p.name)
	}
	return p.name == d.name
}

func (list patterns) find(d destination) (pattern, bool) {
	for _, p := range list {
		if p.match(d) {
			return p, true
		}
	}
	return pattern{}, false
}

func (list patterns) match(d destination) bool {
	_, ok := list.find(d)
	return ok
}
