package gate

import "net"

// No interception sees a WebSocket, and inside TLS the gate could not tell one from a request.
// But Chrome can be given a proxy for WebSockets alone, so a gate that guards writes has a second port.

// SocketAddr returns the address of that port, or nothing without Options.GuardsWrites.
func (g *Gate) SocketAddr() string {
	if g.sockets == nil {
		return ""
	}
	return g.sockets.Addr().String()
}

// Open lets a gate that has Options.GuardsWrites carry connections, once the browser's requests
// are being intercepted. refusesSocket is asked about the HOST:PORT of each WebSocket.
func (g *Gate) Open(refusesSocket func(destination string) bool) {
	g.refusesSocket.Store(&refusesSocket)
}

// shutTo tells whether the guard of writes refuses a connection that came in by a listener.
func (g *Gate) shutTo(t target, by net.Listener) bool {
	if !g.opts.GuardsWrites {
		return false
	}
	refuses := g.refusesSocket.Load()
	return refuses == nil || (by == g.sockets && (*refuses)(t.String()))
}

// listensOn tells whether a port of this machine is one of the gate's.
func (g *Gate) listensOn(port int) bool {
	return port == g.port || (g.sockets != nil && port == g.sockets.Addr().(*net.TCPAddr).Port)
}
