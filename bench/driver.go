package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// driver does the benchmark's work on one running server.
type driver struct {
	*server
	client  *client
	history []exchange
}

func (l *lab) start(ctx context.Context, s *server, flags ...string) (*driver, error) {
	cmd, err := s.command(l)
	if err != nil {
		return nil, err
	}
	cmd.Args = append(cmd.Args, flags...)
	client, err := connect(ctx, cmd)
	if err != nil {
		return nil, err
	}
	return &driver{server: s, client: client}, nil
}

func (d *driver) do(ctx context.Context, c call) (string, error) {
	reply, err := d.client.call(ctx, c.tool, c.arguments)
	d.history = append(d.history, exchange{c, reply})
	return reply, err
}

// doAndView returns all that it takes to make a call and see the page afterwards.
func (d *driver) doAndView(ctx context.Context, c call, shows bool) (string, error) {
	reply, err := d.do(ctx, c)
	if err != nil || shows {
		return reply, err
	}
	view, err := d.do(ctx, d.view)
	return reply + "\n" + view, err
}

func (d *driver) firstView(ctx context.Context, url string) (string, error) {
	return d.doAndView(ctx, d.open(url), d.openShows)
}

// Only leanbrowser-mcp gives a page in parts.
var cursorLine = regexp.MustCompile(`\nmore: cursor=([\w:-]+)$`)

// wholePage returns the reply to opening a URL, and the replies that hold the whole page.
func (d *driver) wholePage(ctx context.Context, url string) (opened, page string, err error) {
	if opened, err = d.do(ctx, d.open(url)); err != nil {
		return "", "", err
	}
	next := call{d.whole.tool, maps.Clone(d.whole.arguments)}
	var parts []string
	for range 100 {
		part, err := d.do(ctx, next)
		if err != nil {
			return "", "", err
		}
		parts = append(parts, part)
		cursor := cursorLine.FindStringSubmatch(part)
		if cursor == nil {
			return opened, strings.Join(parts, "\n"), nil
		}
		next.arguments["cursor"] = cursor[1]
	}
	return "", "", errors.New("the cursor never ends")
}

// clickAndSee reads again, on the clock, for a server that answered before the result was there.
func (d *driver) clickAndSee(ctx context.Context, button control, result string) error {
	seen, err := d.doAndView(ctx, d.click(button), d.clickShows)
	for tries := 0; err == nil && !strings.Contains(seen, result); tries++ {
		if tries == 20 {
			return fmt.Errorf("the click never showed %q", result)
		}
		seen, err = d.do(ctx, d.view)
	}
	return err
}

// clickFor returns the call that clicks a button by its name. A server that takes only refs reads the page for one.
func (d *driver) clickFor(ctx context.Context, name string) (call, error) {
	if d.clickNamed != nil {
		return d.clickNamed(name), nil
	}
	view, err := d.do(ctx, d.view)
	if err != nil {
		return call{}, err
	}
	button, err := named(d.controls(view), name)
	return d.click(button), err
}

// close takes no context, since it must also work after an interrupt.
func (d *driver) close() {
	defer d.client.close()
	if d.stopDaemon == nil {
		return
	}
	daemons := daemonsIn(d.client.cmd.Dir)
	ctx, cancel := context.WithTimeout(context.Background(), exitTimeout)
	defer cancel()
	if _, err := d.do(ctx, *d.stopDaemon); err != nil {
		log.Printf("%s: %v", d.name, err)
	}
	// A daemon that is still ending would slow the next server's start.
	for file, pid := range daemons {
		for exists(file) && ctx.Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		if exists(file) {
			_ = syscall.Kill(pid, syscall.SIGTERM)
		}
	}
}

// daemonsIn maps each of agent-browser's pid files in a home to its pid. A daemon removes its file as it ends.
func daemonsIn(home string) map[string]int {
	daemons := map[string]int{}
	files, _ := filepath.Glob(filepath.Join(home, ".agent-browser", "*.pid"))
	for _, file := range files {
		text, _ := os.ReadFile(file)
		if pid, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil && pid > 1 {
			daemons[file] = pid
		}
	}
	return daemons
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
