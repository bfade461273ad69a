// Command demo buys a teapot from a small shop on loopback, as an agent would:
// it is an MCP client of the leanbrowser-mcp binary that its argument names.
package main

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: go run ./internal/dev/demo bin/leanbrowser-mcp")
		os.Exit(2)
	}
	if err := run(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(binary string) error {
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
	server.Env, server.Stderr = append(os.Environ(), "LEANBROWSER_HOME="+state), os.Stderr
	fmt.Println("$", strings.Join(server.Args, " "))
	session, err := sdk.NewClient(&sdk.Implementation{Name: "demo", Version: "1"}, nil).Connect(ctx, &sdk.CommandTransport{Command: server}, nil)
	if err != nil {
		return fmt.Errorf("starting %s: %w", binary, err)
	}
	a := &agent{session: session, password: store.password}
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
