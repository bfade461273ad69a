package doctor

import (
	"strings"
	"testing"
)

func TestAdviceOnEachSystemsProxy(t *testing.T) {
	const mac = `<dictionary> {
  ExceptionsList : <array> {
    0 : *.local
    1 : wiki.test
  }
  HTTPSEnable : 1
  HTTPSPort : 8080
  HTTPSProxy : proxy.test
  ProxyAutoConfigEnable : 0
  ProxyAutoConfigURLString : http://pac.test/p.pac
}
`
	const gnome = `org.gnome.system.proxy autoconfig-url 'http://pac.test/p.pac'
org.gnome.system.proxy ignore-hosts ['localhost', 'wiki.test']
org.gnome.system.proxy mode 'manual'
org.gnome.system.proxy.http host 'proxy.test'
org.gnome.system.proxy.http port 8080
org.gnome.system.proxy.https host ''
org.gnome.system.proxy.https port 0
`
	const pac = "(http://pac.test/p.pac), and set NO_PROXY to its DIRECT hosts"
	for i, c := range []struct {
		settings proxySettings
		ends     string
	}{
		{windowsProxy(true, "proxy.test:8080", "*.corp.test;<local>", ""), "--proxy http://proxy.test:8080, with NO_PROXY=*.corp.test"},
		{windowsProxy(true, "http=a.test:80;https=b.test:81;", "", ""), "--proxy http://b.test:81"},
		{windowsProxy(true, "socks=a.test:1080", "", ""), "--proxy socks5://a.test:1080"},
		{windowsProxy(false, "proxy.test:8080", "", ""), ""},
		{windowsProxy(false, "", "", "http://ada:pw@pac.test/p.pac?key=1"), pac},
		{macProxy(mac), "--proxy http://proxy.test:8080, with NO_PROXY=*.local,wiki.test"},
		{macProxy(strings.Replace(mac, "ConfigEnable : 0", "ConfigEnable : 1", 1)), pac},
		{macProxy(strings.Replace(mac, "HTTPSEnable : 1", "HTTPSEnable : 0", 1)), ""},
		{gnomeProxy(gnome), "--proxy http://proxy.test:8080, with NO_PROXY=localhost,wiki.test"},
		{gnomeProxy(strings.Replace(gnome, "manual", "auto", 1)), pac},
		{gnomeProxy(strings.Replace(gnome, "manual", "none", 1)), ""},
	} {
		if got := c.settings.advice(); !strings.HasSuffix(got, c.ends) || (got == "") != (c.ends == "") {
			t.Errorf("case %d: %q", i, got)
		}
	}
}
