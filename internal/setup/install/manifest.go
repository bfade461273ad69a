package install

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
)

var manifestFormat = store.Format{Name: "install", Version: 1}

// manifest records what was installed. It holds no argument of the server, as one may be secret.
type manifest struct {
	Installations []*installation `json:"installations"`
	// Folders are those that had to be made. They go once they are empty.
	Folders []string `json:"folders"`
}

// installation is what one host was given, for the user or for one project.
type installation struct {
	Host    string `json:"host"`
	Config  string `json:"config"`
	Project string `json:"project,omitempty"`
	// SHA256 is the hash of our entry with only the keys that we write.
	SHA256 string `json:"sha256"`
	// MadeFile and MadeSection tell that the config, or its list of servers, was not there before.
	MadeFile    bool `json:"made_file,omitempty"`
	MadeSection bool `json:"made_section,omitempty"`
	// Files gives the hash of each file of the skill and the subagent, by path.
	Files map[string]string `json:"files"`
}

func (m Machine) manifestPath() string { return filepath.Join(m.State, "install", "manifest.json") }

func (m Machine) loadManifest() (*manifest, error) {
	stored := &manifest{}
	if err := manifestFormat.Load(m.manifestPath(), stored); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	stored.fill()
	return stored, nil
}

// fill mends the nulls of a new manifest, or of one that was edited by hand.
func (m *manifest) fill() {
	m.Installations = append([]*installation{}, slices.DeleteFunc(m.Installations, func(i *installation) bool { return i == nil })...)
	m.Folders = append([]string{}, m.Folders...)
	for _, i := range m.Installations {
		if i.Files == nil {
			i.Files = map[string]string{}
		}
	}
}

// withManifest runs work under the manifest's lock, and saves what it changed. A dry run takes no lock and saves nothing.
func (m Machine) withManifest(dryRun bool, work func(*manifest)) error {
	if dryRun {
		stored, err := m.loadManifest()
		if err == nil {
			work(stored)
		}
		return err
	}
	return store.Update(manifestFormat, m.manifestPath(), func(stored *manifest) error {
		stored.fill()
		before := canonical(stored)
		if work(stored); canonical(stored) == before {
			return store.ErrUnchanged
		}
		return nil
	})
}

// find returns a host's installation, or nil.
func (m *manifest) find(h host) *installation {
	for _, i := range m.Installations {
		if i.Host == h.name && i.Config == h.config {
			return i
		}
	}
	return nil
}
