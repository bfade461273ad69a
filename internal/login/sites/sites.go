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
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

var siteFormat = store.Format{Name: "site", Version: 2}

// Site is where to sign in, and how the browser should look to it.
type Site struct {
	Name      string `json:"name"`
	URL       string `json:"url"`
	Viewport  string `json:"viewport"`
	UserAgent string `json:"user_agent"`
	// LoginFlow names the saved flow that signs in.
	LoginFlow string `json:"login_flow,omitempty"`
}

// Store is the sites of one state folder.
type Store struct {
	Home  string
	Vault *vault.Vault
}

func (s Store) sitePath(name string) (string, error) {
	return filepath.Join(s.Home, "sites", name+".json"), store.CheckName("site", name)
}

// Add stores a site. One of that name is replaced, and keeps its logins.
func (s Store) Add(site Site) error {
	path, err := s.sitePath(site.Name)
	if err != nil {
		return err
	}
	return store.Save(siteFormat, path, site)
}

// Site returns one.
func (s Store) Site(name string) (site Site, err error) {
	path, err := s.sitePath(name)
	if err == nil {
		err = siteFormat.Load(path, &site)
	}
	switch site.Name = name; {
	case errors.Is(err, fs.ErrNotExist):
		return site, s.noSite(name)
	case err == nil && site.URL == "":
		return site, store.Damaged(path, "it has no url")
	}
	return site, err
}

// Overview is a site as it may be shown.
type Overview struct {
	Site
	Logins []Login `json:"logins"`
}

// Overview comes with an error if some of the site's logins cannot be read. It is nil if the site cannot.
func (s Store) Overview(name string) (*Overview, error) {
	site, err := s.Site(name)
	if err != nil {
		return nil, err
	}
	site.URL = policy.RedactURL(site.URL)
	logins, err := s.Logins(name)
	return &Overview{site, logins}, err
}

func (s Store) noSite(name string) error {
	others := ""
	if names, _ := s.Names(); len(names) > 0 {
		others = " (there are " + strings.Join(names, ", ") + ")"
	}
	return code.Fail(code.NotFound, "there is no site %q%s; add it with 'site add %s --url URL'", name, others, name)
}

// Names lists the sites.
func (s Store) Names() ([]string, error) { return store.Names(filepath.Join(s.Home, "sites"), ".json") }

// Remove deletes a site and its logins.
func (s Store) Remove(name string) error {
	path, err := s.sitePath(name)
	if err != nil {
		return err
	}
	err = store.Locked(path, func() error {
		// The logins go first, so that a kill leaves none that no listing shows.
		if err := os.RemoveAll(s.loginsDir(name)); err != nil {
			return err
		}
		return os.Remove(path)
	})
	if errors.Is(err, fs.ErrNotExist) {
		return s.noSite(name)
	}
	return err
}
