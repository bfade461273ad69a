// Package model keeps GGUF models in the state folder, and one llama-server on loopback that serves one of them.
package model

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
)

const extension = ".gguf"

// Model is one that can be served.
type Model struct {
	Name  string `json:"name"`
	About string `json:"about"`
	// File is where it is, or will be.
	File  string `json:"file"`
	Bytes int64  `json:"bytes"`
	// ToDownload is how many of its bytes are still to come.
	ToDownload int64 `json:"to_download"`
	// Present means that the file is whole, and has passed its check.
	Present bool `json:"present"`
	Running bool `json:"running"`

	// source is its path on Hugging Face. That names a commit, so the hash holds for good.
	source, sha256 string
}

// catalog has the default first.
var catalog = []Model{
	{Name: "qwen3.5-4b", About: "the default; needs about 4 GB of memory", Bytes: 2_740_937_888,
		source: "unsloth/Qwen3.5-4B-GGUF/resolve/e87f176479d0855a907a41277aca2f8ee7a09523/Qwen3.5-4B-Q4_K_M.gguf",
		sha256: "00fe7986ff5f6b463e62455821146049db6f9313603938a70800d1fb69ef11a4"},
	{Name: "qwen3.5-2b", About: "smaller and weaker; needs about 2 GB of memory", Bytes: 1_280_835_840,
		source: "unsloth/Qwen3.5-2B-GGUF/resolve/f6d5376be1edb4d416d56da11e5397a961aca8ae/Qwen3.5-2B-Q4_K_M.gguf",
		sha256: "aaf42c8b7c3cab2bf3d69c355048d4a0ee9973d48f16c731c0520ee914699223"},
}

// Folder has the models, and the files of their server.
type Folder string

// In returns a state folder's. It touches no file.
func In(home string) Folder { return Folder(filepath.Join(home, "models")) }

func (f Folder) path(name string) string { return filepath.Join(string(f), name) }

// List returns the models that can be downloaded, the others in the folder, and the one that was last set up.
func (f Folder) List() ([]Model, error) {
	models := slices.Clone(catalog)
	for i := range models {
		m := &models[i]
		m.File = f.path(m.Name + extension)
		if _, m.Present = sizeOf(m.File); !m.Present {
			got, _ := sizeOf(m.partFile())
			m.ToDownload = max(0, m.Bytes-got)
		}
	}
	add := func(file string) {
		if _, found := sizeOf(file); found && !slices.ContainsFunc(models, func(m Model) bool { return m.File == file }) {
			models = append(models, own(file))
		}
	}
	names, err := store.Names(string(f), extension)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		add(f.path(name + extension))
	}
	server, err := f.Server()
	add(server.File)
	for i, m := range models {
		models[i].Running = server.Running && m.File == server.File
	}
	return models, err
}

func sizeOf(path string) (size int64, found bool) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, false
	}
	return info.Size(), true
}

// own is a model that the user has brought.
func own(file string) Model {
	size, _ := sizeOf(file)
	return Model{Name: strings.TrimSuffix(filepath.Base(file), extension), About: "your own file", File: file, Bytes: size, Present: true}
}

// Named returns a model of the list. With no name, that is the one that was last set up, or else the default.
func (f Folder) Named(name string) (Model, error) {
	models, err := f.List()
	if err != nil {
		return Model{}, err
	}
	server, _ := f.Server()
	var names []string
	for _, m := range models {
		if strings.EqualFold(m.Name, name) || (name == "" && m.File == server.File) {
			return m, nil
		}
		names = append(names, m.Name)
	}
	if name == "" && server.File == "" {
		return models[0], nil
	} else if name == "" {
		return Model{}, fmt.Errorf("%s, which was last set up, is gone; give one of %s, or the path of a .gguf file", server.File, strings.Join(names, ", "))
	}
	return Model{}, fmt.Errorf("no model is named %.60q; give one of %s, or the path of a .gguf file", name, strings.Join(names, ", "))
}

// IsFile tells a file's path from a model's name.
func IsFile(given string) bool { return strings.EqualFold(filepath.Ext(given), extension) }

// FromFile returns the model in a file, which stays where it is.
func FromFile(path string) (Model, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return Model{}, err
	}
	file, err := os.Open(path)
	if err != nil {
		return Model{}, fmt.Errorf("%w; 'model list' shows the models that can be downloaded", err)
	}
	defer file.Close()
	magic := make([]byte, 4)
	if _, err := io.ReadFull(file, magic); err != nil || string(magic) != "GGUF" {
		return Model{}, fmt.Errorf("%s is no GGUF model; a download may have saved a web page or a Git LFS pointer in its place", path)
	}
	return own(path), nil
}
