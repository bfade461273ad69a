package install

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// claudeWait bounds one run of the claude command.
const claudeWait = time.Minute

var (
	errNoClaude  = errors.New("the claude command was not found, and only it may write this file; put it on PATH, or use --project")
	errBatchFile = errors.New("claude is a batch file here, and its shell would misread this entry; store the flags with config set, or use --project")
)

// claude runs "claude mcp" with the arguments.
func (j *job) claude(ctx context.Context, h host, args ...string) error {
	program := j.program(h)
	if program == "" {
		return errNoClaude
	}
	if j.DryRun {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, claudeWait)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, append([]string{"mcp"}, args...)...)
	cmd.Dir, cmd.WaitDelay = j.Home, time.Second
	out, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return fmt.Errorf("claude mcp %s failed (%w): %s", args[0], err, snapshot.Shorten(fold.Spaces(snapshot.Clean(string(out))), 300))
	}
	return nil
}

func (j *job) claudeRemove(ctx context.Context, h host) error {
	return j.claude(ctx, h, "remove", "--scope", "user", serverName)
}

// claudeSet replaces the entry, which the command cannot change in place. If the new one is refused, the old one goes back.
func (j *job) claudeSet(ctx context.Context, c *config, present bool, server Server) error {
	addJSON := func(e entry) []string { return []string{"add-json", "--scope", "user", serverName, canonical(e)} }
	add := append([]string{"add", "--scope", "user", serverName, "--", server.Command}, server.Args...)
	old, fields := c.entry(), server.fields(c.host, nil)
	if merged := old.with(fields); merged.hash() != entry(nil).with(fields).hash() {
		add = addJSON(merged)
	}
	if !reachesIntact(j.program(c.host), add) {
		return errBatchFile
	}
	if present {
		if err := j.claudeRemove(ctx, c.host); err != nil {
			return err
		}
	}
	err := j.claude(ctx, c.host, add...)
	if err != nil && old != nil && (!reachesIntact(j.program(c.host), addJSON(old)) || j.claude(context.WithoutCancel(ctx), c.host, addJSON(old)...) != nil) {
		return fmt.Errorf("%w; the old entry could not be put back, but is in the backup", err)
	}
	return err
}

// reachesIntact tells whether a program gets these arguments as they are. npm's claude on Windows is a batch file, whose shell reads them first.
func reachesIntact(program string, args []string) bool {
	kind := strings.ToLower(filepath.Ext(program))
	return (kind != ".cmd" && kind != ".bat") || !strings.ContainsAny(strings.Join(args, " "), "\"%!^&|<>\r\n")
}

// entryHash returns the hash of the entry that a host has, or "" for none.
// If Claude Code's file is not where we expect it, its command is asked whether the recorded entry is still there.
func (j *job) entryHash(ctx context.Context, c *config) string {
	if e := c.entry(); e != nil {
		return e.hash()
	}
	if recorded := j.manifest.find(c.host); c.managed && c.raw == nil && recorded != nil && j.claude(ctx, c.host, "get", serverName) == nil {
		return recorded.SHA256
	}
	return ""
}
