// Package config is the user's config file: settings by their flags' names.
package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/tailscale/hujson"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
)

var format = store.Format{Name: "config", Version: 1}

const maxBytes = 1 << 20

// Where a setting's value came from, weakest first.
const (
	FromDefault  = "default"
	FromFile     = "config"
	FromVariable = "variable"
	FromFlag     = "flag"
)

// Setting is a value as it may be shown, and its source.
type Setting struct {
	Name     string `json:"name"`
	Value    string `json:"value"`
	Source   string `json:"source"`
	Variable string `json:"variable"`
}

// File is the config file of a state folder.
type File string

// In returns a state folder's.
func In(home string) File { return File(filepath.Join(home, "config.json")) }

// read takes the file as a person may write it: empty, without its schema, with comments or trailing commas.
func (f File) read() (tree hujson.Value, stored map[string]any, err error) {
	text, err := store.ReadText(string(f), maxBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		return tree, nil, err
	}
	if strings.TrimSpace(text) == "" {
		text = "{\n}"
	}
	if tree, err = hujson.Parse([]byte(text + "\n")); err != nil {
		// Only the place is repeated, since the text may hold a password.
		place, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ",")
		return tree, nil, store.Damaged(string(f), place+": not valid JSON")
	}
	plain := tree.Clone()
	plain.Standardize()
	if json.Unmarshal(plain.Pack(), &stored) != nil || stored == nil {
		return tree, nil, store.Damaged(string(f), "it must be one JSON object of settings")
	}
	if name := repeatedName(plain.Value.(*hujson.Object)); name != "" {
		return tree, nil, store.Damaged(string(f), fmt.Sprintf("%.40q is there twice, and one would be lost; keep one, with a list for several values", name))
	}
	if schema, given := stored["schema"]; given {
		err = format.Check(string(f), fmt.Sprint(schema))
	}
	delete(stored, "schema")
	return tree, stored, err
}

// repeatedName is one that an object has twice, in any case, or "".
func repeatedName(object *hujson.Object) string {
	seen := map[string]bool{}
	for _, member := range object.Members {
		name := strings.ToLower(member.Name.Value.(hujson.Literal).String())
		if seen[name] {
			return name
		}
		seen[name] = true
	}
	return ""
}

// Load returns each setting's values as a command line would give them. A missing file has none.
func (f File) Load() (map[string][]string, error) {
	_, stored, err := f.read()
	if err != nil {
		return nil, err
	}
	settings := map[string][]string{}
	for name, value := range stored {
		settings[name] = nil
		items, isList := value.([]any)
		if !isList && value != nil {
			items = []any{value}
		}
		for _, item := range items {
			switch item.(type) {
			case string, bool, float64:
				settings[name] = append(settings[name], fmt.Sprint(item))
			default:
				return nil, store.Damaged(string(f), fmt.Sprintf("%.40q must be a string, a number, true, false or a list of strings", name))
			}
		}
	}
	return settings, nil
}

// Set stores a string, a bool or a list, and keeps the file's comments. With nil it removes a setting that is there.
func (f File) Set(name string, value any) error {
	return store.Locked(string(f), func() error {
		tree, _, err := f.read()
		if err != nil {
			return err
		}
		change := map[string]any{"op": "add", "path": "/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(name), "value": value}
		if value == nil {
			change["op"] = "remove"
		}
		patch, err := json.Marshal([]map[string]any{{"op": "add", "path": "/schema", "value": format.String()}, change})
		if err == nil {
			err = tree.Patch(patch)
		}
		if err != nil {
			return err
		}
		// Format adds trailing commas only to a file that is not plain JSON already.
		tree.Format()
		return store.Replace(string(f), tree.Pack(), 0o600)
	})
}
