package install

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	leanbrowser "github.com/leanbrowser/leanbrowser-mcp"
)

// job is one run of Install or Uninstall.
type job struct {
	Machine
	*Report
	manifest *manifest
}

func (m Machine) run(dryRun bool, work func(*job)) (*Report, error) {
	j := &job{Machine: m, Report: &Report{OK: true, DryRun: dryRun, Changes: []Change{}, Notes: []string{}}}
	return j.Report, m.withManifest(dryRun, func(stored *manifest) {
		j.manifest = stored
		work(j)
	})
}

// Install gives the server and the skill to the hosts named, or with no name to those found.
// One host's failure is in the report, and does not stop the others.
func (m Machine) Install(ctx context.Context, names []string, server Server, dryRun bool) (_ *Report, err error) {
	hosts := m.hosts(names)
	if len(names) == 0 {
		if hosts, err = m.found(); err != nil {
			return nil, err
		}
	}
	var copied []string
	if inRunnersCache(server.Command) {
		if err := m.copyBinary(server.Command, dryRun); err != nil {
			return nil, err
		}
		server.Command = m.binaryCopy()
		copied = []string{"This binary lies in a package runner's cache, which may be emptied, so the hosts run a copy of it. Install again to update that."}
	}
	return m.run(dryRun, func(j *job) {
		j.Command, j.Notes = server.Command, append(j.Notes, copied...)
		for _, h := range hosts {
			change := Change{Host: h.name, Part: "server", Path: h.config}
			err := j.register(ctx, h, server, &change)
			if j.add(change, err); err == nil {
				j.installFiles(h)
			}
			if j.changed(h.name) && !dryRun {
				j.note("Next: %s.", h.next)
			}
		}
	})
}

func unreadable(err error) error {
	return fmt.Errorf("%w. The file was left as it is; mend it, and try again", err)
}

func (j *job) register(ctx context.Context, h host, server Server, change *Change) error {
	c, err := readConfig(h)
	if err != nil {
		return unreadable(err)
	}
	old, have := c.entry(), j.entryHash(ctx, c)
	if old.remote() {
		return errors.New("its " + serverName + " entry is a remote server; rename or remove that, and try again")
	}
	fields := server.fields(h, old)
	switch change.Action = updated; have {
	case old.with(fields).hash():
		change.Action = unchanged
	case "":
		change.Action = added
	}
	if change.Action != unchanged {
		if change.Backup, err = j.setEntry(ctx, c, have != "", server); err != nil {
			return err
		}
	}
	j.warn(c, server)

	recorded := j.manifest.find(h)
	if recorded == nil {
		recorded = &installation{Host: h.name, Config: h.config, Project: j.Project, Files: map[string]string{}}
		j.manifest.Installations = append(j.manifest.Installations, recorded)
	}
	recorded.SHA256 = entry(nil).with(server.fields(h, nil)).hash()
	if change.Action == added && !h.managed {
		recorded.MadeFile, recorded.MadeSection = c.raw == nil, c.servers() == nil
	}
	return nil
}

func (j *job) setEntry(ctx context.Context, c *config, present bool, server Server) (backup string, err error) {
	var edited []byte
	if !c.managed {
		edited, err = c.with(server.fields(c.host, c.entry()))
	} else if j.program(c.host) == "" {
		err = errNoClaude
	}
	if err == nil {
		backup, err = j.backUp(c)
	}
	switch {
	case err != nil:
		return "", err
	case c.managed:
		return backup, j.claudeSet(ctx, c, present, server)
	}
	return backup, j.write(c.config, edited, c.mode)
}

// warn notes what the user would not expect of a config.
func (j *job) warn(c *config, server Server) {
	old := c.entry()
	if len(old.args()) > 0 && !slices.Equal(old.args(), server.Args) {
		j.note("%s: the server had other flags, and these replace them.", c.name)
	}
	if old.disabled() {
		j.note("%s: the server is switched off there; switch it on in the host.", c.name)
	}
	if c.strict && strings.TrimSpace(c.text) != "" && !json.Valid([]byte(c.mark+c.text)) {
		j.note("%s: its config has comments, a trailing comma or a byte order mark. They were kept; take them out if the host refuses the file.", c.name)
	}
}

// pluginFiles returns the content of the skill's and the subagent's files, by where a host wants them.
func pluginFiles(h host) map[string][]byte {
	files := map[string][]byte{}
	for folder, into := range h.folders {
		source, _ := fs.Sub(leanbrowser.Plugin(), folder)
		// Embedded files cannot fail to be read.
		_ = fs.WalkDir(source, ".", func(name string, _ fs.DirEntry, _ error) error {
			if data, err := fs.ReadFile(source, name); err == nil {
				files[filepath.Join(into, filepath.FromSlash(name))] = data
			}
			return nil
		})
	}
	return files
}

func fileChange(h host, path string) Change {
	if filepath.Dir(path) == h.folders["agents"] {
		return Change{Host: h.name, Part: "agent", Path: path}
	}
	return Change{Host: h.name, Part: "skill", Path: path}
}

// installFiles writes over no file but one that is still as an install left it.
func (j *job) installFiles(h host) {
	recorded, files := j.manifest.find(h), pluginFiles(h)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		change, want := fileChange(h, path), hashText(files[path])
		have, err := hashFile(path)
		switch {
		case err != nil:
		case have == want:
			change.Action = unchanged
		case have == "":
			change.Action, err = added, j.write(path, files[path], 0o644)
		case slices.ContainsFunc(j.manifest.Installations, func(i *installation) bool { return i.Files[path] == have }):
			change.Action, err = updated, j.write(path, files[path], 0o644)
		default:
			change.Action, change.Reason = kept, "it was edited; delete it and install again to get this version's"
		}
		if j.add(change, err); err == nil && change.Action != kept {
			// Several hosts read one folder of skills.
			for _, i := range j.manifest.Installations {
				if i == recorded || i.Files[path] != "" {
					i.Files[path] = want
				}
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(recorded.Files)) {
		if files[path] == nil { // an earlier version's
			j.removeFile(h, recorded, path)
		}
	}
}
