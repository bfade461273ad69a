// Command demo buys a teapot from a small shop on loopback, as an agent would:
// it is an MCP client of the leanbrowser-mcp binary that its argument names.
// With -record it makes the README's recording of that. With -shop it only serves the shop, for the examples in the docs.
package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func main() {
	var err error
	switch args := os.Args[1:]; {
	case len(args) == 1:
		err = run(args[0], "")
	case len(args) == 3 && args[0] == "-record":
		err = run(args[2], args[1])
	case len(args) == 2 && args[0] == "-shop":
		err = serveShop(args[1])
	default:
		fmt.Fprintln(os.Stderr, "usage: demo [-record FILE] BINARY, or demo -shop 127.0.0.1:PORT")
		os.Exit(2)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func serveShop(address string) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; stop what has that port, or choose another with 'make shop PORT=3001'", err)
	}
	fmt.Printf("The shop is at http://localhost:%d until Ctrl-C. Sign in as %s with the password %s.\n", listener.Addr().(*net.TCPAddr).Port, customer, password)
	return http.Serve(listener, newShop())
}

func run(binary, recording string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	state, err := os.MkdirTemp("", "leanbrowser-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(state)
	store := newShop()
	site := httptest.NewServer(store)
	defer site.Close()

	// Loopback is shut by default. --allow opens the shop, and --only shuts the rest of the web.
	host := site.Listener.Addr().String()
	server := exec.Command(binary, "mcp", "--allow", host, "--only", host)
	if recording != "" {
		server.Args = append(server.Args, "--record", recording, "--viewport", "480x350")
	}
	server.Env, server.Stderr = append(os.Environ(), "LEANBROWSER_HOME="+state), os.Stderr
	fmt.Println("$", strings.Join(server.Args, " "))
	session, err := sdk.NewClient(&sdk.Implementation{Name: "demo", Version: "1"}, nil).Connect(ctx, &sdk.CommandTransport{Command: server}, nil)
	if err != nil {
		return fmt.Errorf("starting %s: %w", binary, err)
	}
	a := &agent{session: session, slow: recording != ""}
	confirmation, err := a.buyTeapot(ctx, site.URL)
	if err = errors.Join(err, session.Close()); err != nil {
		return err
	}
	if err := verify(store.placed(), confirmation); err != nil {
		return err
	}
	fmt.Printf("\nThe shop has this order on record. It took %d calls and %d bytes of replies.\n", a.calls, a.read)
	return nil
}

// verify holds the shop's own record against what was meant and what was read.
func verify(orders []order, confirmation string) error {
	if len(orders) != 1 {
		return fmt.Errorf("the shop has %d orders, not one", len(orders))
	}
	if want := (order{orders[0].Number, "Teapot", "12 Mill Lane", "Express", true}); orders[0] != want {
		return fmt.Errorf("the shop has the order %+v, not %+v", orders[0], want)
	}
	if !strings.Contains(confirmation, orders[0].Number) {
		return fmt.Errorf("the confirmation does not show the order number %s", orders[0].Number)
	}
	return nil
}
