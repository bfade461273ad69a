package rows

import (
	"crypto/sha256"
	"fmt"
	"slices"
)

// Match returns the entry of each row, given as its values; a new row's has no Status. Two rows are
// the same when they agree in each var of key that both have, and rows that are alike are paired in order.
func (l *Ledger) Match(rows []map[string]string, key []string) []*Entry {
	// An entry from before a var was added is compared without it.
	type group struct {
		vars    []string
		entries map[string][]*Entry
	}
	var groups []group
	for _, entry := range l.entries {
		vars := slices.DeleteFunc(slices.Clone(key), func(name string) bool { return entry.Digests[name] == "" })
		at := slices.IndexFunc(groups, func(g group) bool { return slices.Equal(g.vars, vars) })
		if at < 0 {
			at, groups = len(groups), append(groups, group{vars, map[string][]*Entry{}})
		}
		id := identity(entry.Digests, vars)
		groups[at].entries[id] = append(groups[at].entries[id], entry)
	}
	slices.SortStableFunc(groups, func(a, b group) int { return len(b.vars) - len(a.vars) })
	entries := make([]*Entry, len(rows))
	for i, values := range rows {
		digests := l.digests(values)
		entries[i] = &Entry{}
		for _, g := range groups {
			if id := identity(digests, g.vars); len(g.entries[id]) > 0 && (len(g.vars) > 0 || len(key) == 0) {
				entries[i], g.entries[id] = g.entries[id][0], g.entries[id][1:]
				break
			}
		}
		entries[i].present = digests
	}
	return entries
}

func (l *Ledger) digests(values map[string]string) map[string]string {
	digests := map[string]string{}
	for name, value := range values {
		digests[name] = fmt.Sprintf("%.8x", sha256.Sum256([]byte(l.salt+value)))
	}
	return digests
}

// Alike returns for each row all the entries that agree with it in the vars of key.
func (l *Ledger) Alike(rows []map[string]string, key []string) (alike [][]*Entry) {
	entries := map[string][]*Entry{}
	for _, entry := range l.entries {
		id := identity(entry.Digests, key)
		entries[id] = append(entries[id], entry)
	}
	for _, values := range rows {
		alike = append(alike, entries[identity(l.digests(values), key)])
	}
	return alike
}

// Differences lists the vars in which the row of an entry that Match gave differs from what another was run with.
func (e *Entry) Differences(other *Entry) (names []string) {
	for name, digest := range e.present {
		if theirs := other.Digests[name]; theirs != "" && theirs != digest {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func identity(digests map[string]string, vars []string) (id string) {
	for _, name := range vars {
		id += digests[name] + " "
	}
	return id
}
