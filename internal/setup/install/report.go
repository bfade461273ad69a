package install

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// What became of a file or an entry.
const (
	added     = "added"
	updated   = "updated"
	unchanged = "unchanged"
	removed   = "removed"
	kept      = "kept"
	failed    = "failed"
)

// Report is what Install or Uninstall did, or in a dry run would do.
type Report struct {
	OK      bool     `json:"ok"`
	DryRun  bool     `json:"dry_run"`
	Changes []Change `json:"changes"`
	// Notes tell what is left for the user to do or know.
	Notes []string `json:"notes"`
	// Command is the binary that Install registered.
	Command string `json:"command,omitempty"`
}

// Change is what became of one file.
type Change struct {
	Host string `json:"host"`
	// Part is "server" for the entry in a config, "skill" or "agent".
	Part   string `json:"part"`
	Path   string `json:"path"`
	Action string `json:"action"`
	// Reason says why it was kept or failed.
	Reason string `json:"reason,omitempty"`
	Backup string `json:"backup,omitempty"`
}

func (r *Report) add(change Change, err error) {
	if err != nil {
		change.Action, change.Reason, r.OK = failed, err.Error(), false
	}
	r.Changes = append(r.Changes, change)
}

func (r *Report) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// changed tells whether anything of a host's was written or removed.
func (r *Report) changed(host string) bool {
	return slices.ContainsFunc(r.Changes, func(c Change) bool {
		return c.Host == host && slices.Contains([]string{added, updated, removed}, c.Action)
	})
}

// String is the report for a person, less the reasons for failures, which are the command's error.
func (r *Report) String() string {
	var text strings.Builder
	if r.DryRun {
		text.WriteString("Dry run: nothing was written. This is what a real run would report.\n")
	}
	for i, c := range r.Changes {
		if i == 0 || c.Host != r.Changes[i-1].Host {
			text.WriteString(c.Host + "\n")
		}
		fmt.Fprintf(&text, "  %-9s  %-6s  %s", c.Action, c.Part, c.Path)
		if c.Action == kept {
			text.WriteString(": " + c.Reason)
		}
		if c.Backup != "" {
			fmt.Fprintf(&text, "\n  %-9s  %-6s  %s", "", "backup", c.Backup)
		}
		text.WriteByte('\n')
	}
	for _, note := range r.Notes {
		text.WriteString(note + "\n")
	}
	return snapshot.Clean(text.String())
}

// Err joins the reasons of the changes that could not be made.
func (r *Report) Err() (err error) {
	for _, c := range r.Changes {
		if c.Action == failed {
			err = errors.Join(err, fmt.Errorf("%s: %s", c.Path, c.Reason))
		}
	}
	return err
}
