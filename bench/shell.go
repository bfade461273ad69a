package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// shell runs command lines in one home, as a host's shell tool does.
type shell struct {
	// like has the folder and the environment of every command.
	like *exec.Cmd
	// stop is the command that ends the session.
	stop string
}

// shellCall is a command line as a model writes it.
func shellCall(line string) call { return call{"Bash", object{"command": line}} }

// openShell puts leanbrowser-mcp and agent-browser on the PATH.
func (l *lab) openShell(stop string) (*shell, error) {
	cmd, err := l.command([]string{"sh"}, l.agentBrowserEnv()...)
	if err != nil {
		return nil, err
	}
	program, err := l.agentBrowserProgram()
	if err != nil {
		return nil, err
	}
	for name, target := range map[string]string{"leanbrowser-mcp": l.binary, "agent-browser": program} {
		if err := os.Symlink(target, filepath.Join(cmd.Dir, name)); err != nil {
			return nil, err
		}
	}
	cmd.Env = append(cmd.Env, "PATH="+cmd.Dir+":"+os.Getenv("PATH"))
	return &shell{cmd, stop}, nil
}

func (s *shell) do(ctx context.Context, c call) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	line := fmt.Sprint(c.arguments["command"])
	cmd := exec.CommandContext(ctx, "sh", "-c", "exec "+line)
	cmd.Dir, cmd.Env = s.like.Dir, s.like.Env
	output, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", line, err, output[max(0, len(output)-400):])
	}
	return strings.TrimSpace(string(output)), nil
}

// close takes no context, since it must also work after an interrupt.
func (s *shell) close() {
	ctx, cancel := context.WithTimeout(context.Background(), exitTimeout)
	defer cancel()
	if _, err := s.do(ctx, shellCall(s.stop)); err != nil {
		log.Print(err)
	}
}

const agentBrowserStop = "agent-browser close"

// measureShell times a step in a session that is already running.
func (b *bench) measureShell(ctx context.Context) (*table, error) {
	log.Print("Timing steps from the shell.")
	ours, err := b.lab.openShell("leanbrowser-mcp session close")
	if err != nil {
		return nil, err
	}
	defer ours.close()
	theirs, err := b.lab.openShell(agentBrowserStop)
	if err != nil {
		return nil, err
	}
	defer theirs.close()
	url := b.site.url(counterPath)
	if _, err := ours.do(ctx, shellCall("leanbrowser-mcp do navigate "+url+" "+shellWords(b.lab.settings()...))); err != nil {
		return nil, err
	}
	view, err := theirs.do(ctx, shellCall(fmt.Sprintf("agent-browser batch 'open %s' 'snapshot -i'", url)))
	if err != nil {
		return nil, err
	}
	button, err := named(outlineControls(view), counterButton)
	if err != nil {
		return nil, err
	}

	// Each of these clicks once. shows is whether it prints the result.
	commands := []struct {
		*shell
		line  string
		shows bool
		times []float64
	}{
		{shell: ours, line: "leanbrowser-mcp do click " + shellWords(counterButton), shows: true},
		{shell: theirs, line: "agent-browser click @" + button.ref},
		{shell: theirs, line: "agent-browser batch 'click @" + button.ref + "' 'snapshot -i'", shows: true},
	}
	clicks := map[*shell]int{}
	for n := range b.rounds * clicksPerRound * len(commands) {
		c := &commands[n%len(commands)]
		began := time.Now()
		reply, err := c.do(ctx, shellCall(c.line))
		c.times = append(c.times, milliseconds(time.Since(began)))
		if err != nil {
			return nil, err
		}
		clicks[c.shell]++
		if want := fmt.Sprintf(counterResult, clicks[c.shell]); c.shows && !strings.Contains(reply, want) {
			return nil, fmt.Errorf("%s: %q is not in %q", c.line, want, reply)
		}
	}
	t := newTable("A step from the shell", &leanbrowser, &agentBrowser)
	t.add("Click", "ms", func(i int) float64 { return median(commands[i].times) })
	t.add("Click and see the result", "ms", func(i int) float64 { return median(commands[2*i].times) })
	return t, nil
}
