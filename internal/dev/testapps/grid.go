//go:build unix

package testapps

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// A GridApp is a running Selenium hub and its nodes. scripts/install-grid.sh installs it.
type GridApp struct {
	// URL holds the user name and the Password.
	URL      string
	Password string

	hub   *site
	nodes []gridNode
}

type gridNode struct {
	uri    string
	cmd    *exec.Cmd
	killed bool
}

const gridNodeConfig = `[node]
detect-drivers = false
selenium-manager = false
session-timeout = 30
override-max-sessions = true
max-sessions = %[1]d

[[node.driver-configuration]]
display-name = "chrome"
max-sessions = %[1]d
webdriver-executable = %[2]q
stereotype = '{"browserName": "chrome", "goog:chromeOptions": {"args": [%[3]s]}}'
`

// Grid starts a hub and some nodes of so many slots each, and stops them at cleanup.
func Grid(t T, nodes, slots int) *GridApp {
	t.Helper()
	hub := newSite(t, "grid-hub")
	app := &GridApp{Password: rand.Text(), hub: hub}
	app.URL = "http://u:" + app.Password + "@" + hub.addr()
	bus := []string{"--publish-events", "tcp://127.0.0.1:" + hub.freePort(), "--subscribe-events", "tcp://127.0.0.1:" + hub.freePort()}
	hub.serve(hub.selenium("hub", append(bus, "--username", "u", "--password", app.Password)...), app.URL+"/status")

	// The browsers resolve no name, so they reach nothing outside.
	args := `"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"`
	if os.Geteuid() == 0 {
		args += `, "--no-sandbox"`
	}
	for range nodes {
		s := newSite(t, "grid-node")
		config := s.write("node.toml", fmt.Sprintf(gridNodeConfig, slots, s.onPath("chromedriver"), args))
		cmd := s.selenium("node", append(bus, "--config", config, "--grid-url", "http://"+hub.addr())...)
		s.start(cmd, func() error { return nil })
		app.nodes = append(app.nodes, gridNode{uri: "http://" + s.addr(), cmd: cmd})
	}
	app.Await(0, 0)
	return app
}

func (s *site) selenium(role string, args ...string) *exec.Cmd {
	jars := filepath.Join(s.cache, "grid")
	if _, err := os.Stat(filepath.Join(jars, "pom.xml")); err != nil {
		s.t.Fatalf("Selenium Grid is not installed: run scripts/install-grid.sh")
	}
	cmd := s.command(s.onPath("java"), slices.Concat([]string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", filepath.Join(jars, "*"),
		"org.openqa.selenium.grid.Main", role, "--host", "127.0.0.1", "--port", s.port, "--tracing", "false"}, args)...)
	cmd.Env = append(cmd.Env, "SE_OFFLINE=true", "SE_AVOID_STATS=true")
	return cmd
}

// Load returns how many sessions each node has, or -1 for one that was killed or has not registered, and how many requests wait in the queue.
func (a *GridApp) Load() (sessions []int, queued int, err error) {
	req, err := http.NewRequest(http.MethodPost, a.URL+"/graphql", strings.NewReader(`{"query": "{ grid { sessionQueueSize } nodesInfo { nodes { uri status sessionCount } } }"}`))
	if err != nil {
		return nil, 0, err
	}
	req.Header.Set("Content-Type", "application/json")
	body, err := fetch(req)
	if err != nil {
		return nil, 0, err
	}
	var answer struct {
		Data struct {
			Grid      struct{ SessionQueueSize int }
			NodesInfo struct {
				Nodes []struct {
					URI, Status  string
					SessionCount int
				}
			}
		}
	}
	err = json.Unmarshal(body, &answer)
	for _, node := range a.nodes {
		count := -1
		for _, known := range answer.Data.NodesInfo.Nodes {
			if known.URI == node.uri && known.Status == "UP" && !node.killed {
				count = known.SessionCount
			}
		}
		sessions = append(sessions, count)
	}
	return sessions, answer.Data.Grid.SessionQueueSize, err
}

// Await returns each node's sessions, once those that are alive have so many in all, and so many requests wait.
func (a *GridApp) Await(sessions, queued int) (each []int) {
	a.hub.t.Helper()
	a.hub.check(await(func() (err error) {
		var total, waiting int
		each, waiting, err = a.Load()
		for i, count := range each {
			if total += max(0, count); count < 0 && !a.nodes[i].killed {
				return fmt.Errorf("node %d is not up", i)
			}
		}
		if err == nil && (total != sessions || waiting != queued) {
			err = fmt.Errorf("it has the sessions %v and %d in its queue; want %d and %d", each, waiting, sessions, queued)
		}
		return err
	}, nil))
	return each
}

// KillNode ends a node with its drivers and browsers at once, as the loss of its machine would.
func (a *GridApp) KillNode(index int) {
	a.hub.t.Helper()
	a.nodes[index].killed = true
	a.hub.check(syscall.Kill(-a.nodes[index].cmd.Process.Pid, syscall.SIGKILL))
}
