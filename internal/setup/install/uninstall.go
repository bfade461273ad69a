package install

import (
	"context"
	"maps"
	"slices"
	"strings"
)

const wasEdited = "it was edited after the install; remove it by hand if it should go"

// Uninstall takes from the hosts named, or from all, whatever is still as Install left it, and lists the rest.
func (m Machine) Uninstall(ctx context.Context, names []string, dryRun bool) (*Report, error) {
	// With no manifest nothing can be removed, so no state folder is made for its lock.
	report, err := m.run(dryRun || !exists(m.manifestPath()), func(j *job) {
		for _, h := range m.hosts(names) {
			j.uninstall(ctx, h)
		}
		j.pruneFolders()
		j.removeBinaryCopy()
		if len(j.Changes) == 0 {
			j.note("Nothing is installed here.")
		}
		for _, other := range j.manifest.Installations {
			if (len(names) == 0 || slices.Contains(names, other.Host)) && other.Config != m.host(other.Host).config && exists(other.Config) {
				j.note("%s: an install for %s is still on record, in whole or in part.", other.Host, other.Config)
			}
		}
	})
	report.DryRun = dryRun
	return report, err
}

func (j *job) uninstall(ctx context.Context, h host) {
	recorded, change := j.manifest.find(h), Change{Host: h.name, Part: "server", Path: h.config}
	c, err := readConfig(h)
	if recorded == nil {
		if err == nil && c.entry() != nil {
			change.Action, change.Reason = kept, "no install of it is on record; remove it by hand if it should go"
			j.add(change, nil)
		}
		return
	}
	if err != nil {
		j.add(change, unreadable(err))
		return
	}
	switch j.entryHash(ctx, c) {
	case "":
	case recorded.SHA256:
		change.Action = removed
		change.Backup, err = j.removeEntry(ctx, c, recorded)
		j.add(change, err)
	default:
		change.Action, change.Reason = kept, wasEdited
		j.add(change, nil)
	}
	for _, path := range slices.Sorted(maps.Keys(recorded.Files)) {
		j.removeFile(h, recorded, path)
	}
	if err == nil && change.Action != kept && len(recorded.Files) == 0 {
		j.manifest.Installations = slices.DeleteFunc(j.manifest.Installations, func(i *installation) bool { return i == recorded })
	}
}

func (j *job) removeEntry(ctx context.Context, c *config, recorded *installation) (backup string, err error) {
	var edited []byte
	if !c.managed {
		if edited, err = c.without(recorded.MadeSection); err != nil {
			return "", err
		}
		if recorded.MadeFile && strings.Trim(string(edited), space+"{}") == "" {
			return "", j.remove(linkTarget(c.config))
		}
	}
	if backup, err = j.backUp(c); err != nil {
		return "", err
	}
	if c.managed {
		return backup, j.claudeRemove(ctx, c.host)
	}
	return backup, j.write(c.config, edited, c.mode)
}

// removeFile removes one of the skill's files if it has its recorded hash, and forgets it once it is no longer this host's.
func (j *job) removeFile(h host, recorded *installation, path string) {
	change := fileChange(h, path)
	have, err := hashFile(path)
	switch sharedWith := j.sharedWith(recorded, path); {
	case err != nil:
	case have == "":
		delete(recorded.Files, path)
		return
	case sharedWith != "":
		change.Action, change.Reason = kept, sharedWith+" uses it too"
		delete(recorded.Files, path)
	case have != recorded.Files[path]:
		change.Action, change.Reason = kept, wasEdited
	default:
		if change.Action, err = removed, j.remove(path); err == nil {
			delete(recorded.Files, path)
		}
	}
	j.add(change, err)
}

// sharedWith names another installation's host that has the same file, as when one skills folder links to another.
func (j *job) sharedWith(recorded *installation, path string) string {
	for _, other := range j.manifest.Installations {
		for theirs := range other.Files {
			if other != recorded && sameFile(path, theirs) {
				return other.Host
			}
		}
	}
	return ""
}
