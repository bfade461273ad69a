package gate

import (
	"crypto/rand"
	"fmt"
	"net"
	"strings"
)

// Prove tells whether a browser uses the gate, for loopback too. request makes it ask for a URL, and returns once that has failed.
// The URL is on this machine, so a browser that goes its own way sends nothing out of it.
func (g *Gate) Prove(request func(url string)) bool {
	host := strings.ToLower(rand.Text()) + ".localhost"
	g.awaited.Store(host, true)
	request("http://" + net.JoinHostPort(host, fmt.Sprint(g.port)) + "/")
	_, unseen := g.awaited.LoadAndDelete(host)
	return !unseen
}
