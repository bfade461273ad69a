package doctor

import (
	"cmp"
	"net"
	"net/url"
	"strings"
)

// proxySettings are the desktop's, which the gate does not follow.
type proxySettings struct {
	// server is a URL that --proxy takes, and direct are the hosts that go without it.
	server string
	direct []string
	// script is the address of a PAC file.
	script string
}

// advice says what to set, if anything.
func (p proxySettings) advice() string {
	const start = "none is used; if pages do not load, "
	switch {
	case p.script != "":
		return start + "pass --proxy with the PROXY that the system's PAC file names (" + withoutCredentials(p.script) + "), and set NO_PROXY to its DIRECT hosts"
	case p.server == "":
		return ""
	}
	text := start + "pass the system's: --proxy " + withoutCredentials(p.server)
	if len(p.direct) > 0 {
		text += ", with NO_PROXY=" + strings.Join(p.direct, ",")
	}
	return text
}

func withoutCredentials(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return "ADDRESS"
	}
	u.User, u.RawQuery = nil, ""
	return u.String()
}

// windowsProxy reads the values of Internet Settings. servers is HOST:PORT, or a list as in "http=a:80;https=b:80".
func windowsProxy(enabled bool, servers, override, script string) proxySettings {
	p := proxySettings{script: script}
	if !enabled {
		return p
	}
	byScheme := map[string]string{}
	for entry := range strings.SplitSeq(servers, ";") {
		scheme, server, found := strings.Cut(strings.TrimSpace(entry), "=")
		if !found {
			scheme, server = "https", scheme
		}
		if server != "" && !strings.Contains(server, "://") {
			server = cmp.Or(map[string]string{"socks": "socks5://"}[scheme], "http://") + server
		}
		byScheme[scheme] = cmp.Or(byScheme[scheme], server)
	}
	p.server = cmp.Or(byScheme["https"], byScheme["http"], byScheme["socks"])
	p.direct = strings.FieldsFunc(strings.NewReplacer("<local>", "", "<-loopback>", "").Replace(override), func(r rune) bool { return r == ';' || r == ' ' })
	return p
}

// macProxy reads what "scutil --proxy" prints.
func macProxy(printed string) (p proxySettings) {
	values := map[string]string{}
	for line := range strings.Lines(printed) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " : ")
		if name == "__SCOPED__" {
			break // each interface's own settings follow
		}
		if values[name] = value; name != "" && strings.Trim(name, "0123456789") == "" {
			p.direct = append(p.direct, value)
		}
	}
	server := func(scheme, kind string) string {
		if values[kind+"Enable"] != "1" {
			return ""
		}
		return scheme + net.JoinHostPort(values[kind+"Proxy"], values[kind+"Port"])
	}
	p.server = cmp.Or(server("http://", "HTTPS"), server("http://", "HTTP"), server("socks5://", "SOCKS"))
	if values["ProxyAutoConfigEnable"] == "1" {
		p.script = values["ProxyAutoConfigURLString"]
	}
	return p
}

// gnomeProxy reads what "gsettings list-recursively org.gnome.system.proxy" prints.
func gnomeProxy(printed string) (p proxySettings) {
	values := map[string]string{}
	for line := range strings.Lines(strings.NewReplacer("org.gnome.system.proxy", "", "'", "", "@as ", "").Replace(printed)) {
		if words := strings.SplitN(strings.TrimRight(line, "\n"), " ", 3); len(words) == 3 {
			values[words[0]+" "+words[1]] = words[2]
		}
	}
	server := func(scheme, kind string) string {
		if values[kind+" host"] == "" {
			return ""
		}
		return scheme + net.JoinHostPort(values[kind+" host"], values[kind+" port"])
	}
	switch values[" mode"] {
	case "auto":
		p.script = values[" autoconfig-url"]
	case "manual":
		p.server = cmp.Or(server("http://", ".https"), server("http://", ".http"), server("socks5://", ".socks"))
		p.direct = strings.FieldsFunc(values[" ignore-hosts"], func(r rune) bool { return strings.ContainsRune("[], ", r) })
	}
	return p
}
