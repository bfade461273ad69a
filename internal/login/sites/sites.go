// Package sites keeps the sites that a person has named, and their saved logins.
package sites

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/login/vault"
)

var siteFormat = store.Format{Name: "site", Version: 1}

// Site is where to sign in, and how the browser should look to it.
type Site struct {
	Name      string `json:"name"`
	URL       string `json:"url"`
	Viewport  string `json:"viewport"`
	UserAgent string `json:"user_agent"`
}

// Book is the sites of one state folder.
type Book struct {
	Home  string
	Vault *vault.Vault
}

func (b Book) sitePath(name string) (string, error) {
	return filepath.Join(b.Home, "sites", name+".json"), store.CheckName("site", name)
}

// Add stores a site. One of that name is replaced, and keeps its logins.
func (b Book) Add(site Site) error {
	path, err := b.sitePath(site.Name)
	if err != nil {
		return err
	}
	return store.Save(siteFormat, path, site)
}

// Site returns one.
func (b Book) Site(name string) (site Site, err error) {
	path, err := b.sitePath(name)
	if err == nil {
		err = siteFormat.Load(path, &site)
	}
	switch site.Name = name; {
	case errors.Is(err, fs.ErrNotExist):
		return site, b.noSite(name)
	case err == nil && site.URL == "":
		return site, store.Damaged(path, "it has no url")
	}
	return site, err
}

func (b Book) noSite(name string) error {
	others := ""
	if names, _ := b.Names(); len(names) > 0 {
		others = " (there are " + strings.Join(names, ", ") + ")"
	}
	return code.Fail(code.NotFound, "there is no site %q%s; add it with 'site add %s --url URL'", name, others, name)
}

// Names lists the sites.
func (b Book) Names() ([]string, error) { return store.Names(filepath.Join(b.Home, "sites"), ".json") }

// Remove deletes a site and its logins.
func (b Book) Remove(name string) error {
	path, err := b.sitePath(name)
	if err != nil {
		return err
	}
	err = store.Locked(path, func() error {
		// The logins go first, so that a kill leaves none that no listing shows.
		if err := os.RemoveAll(b.loginsDir(name)); err != nil {
			return err
		}
		return os.Remove(path)
	})
	if errors.Is(err, fs.ErrNotExist) {
		return b.noSite(name)
	}
	return err
}
