package sites

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/login/vault"
)

// DefaultAccount is the account of a login that names none.
const DefaultAccount = "default"

// Version 2 adds to a partitioned cookie the second part of its key, whose absence means what it did in version 1.
var loginFormat = store.Format{Name: "login", Version: 2}

// Login is what may be shown of a saved login.
type Login struct {
	Account string    `json:"account"`
	Saved   time.Time `json:"saved"`
	// Expires is when the last of the site's own cookies does. It is nil if one of them has no date, or there are none.
	Expires      *time.Time `json:"expires"`
	Cookies      int        `json:"cookies"`
	StorageItems int        `json:"storage_items"`
}

// Expired tells whether the login is past its date.
func (l Login) Expired() bool { return l.Expires != nil && time.Now().After(*l.Expires) }

type loginFile struct {
	Login
	State vault.Sealed `json:"state"`
}

func (s Store) loginsDir(site string) string { return filepath.Join(s.Home, "logins", site) }

func (s Store) loginPath(site, account string) (string, error) {
	return filepath.Join(s.loginsDir(site), account+".json"), errors.Join(store.CheckName("site", site), store.CheckName("login", account))
}

func loginLabel(site, account string) string { return fmt.Sprintf("login %q %q", site, account) }

// CheckSave tells whether SaveLogin would refuse an account's name or its present file, before a person has signed in for nothing.
func (s Store) CheckSave(site Site, account string) error {
	if _, _, err := s.loadLogin(site.Name, account); !errors.Is(err, fs.ErrNotExist) && err != nil {
		return err
	}
	_, err := s.Vault.KeyPlace()
	return err
}

// SaveLogin encrypts and stores a state, in the place of the account's earlier one.
func (s Store) SaveLogin(site Site, account string, state *browser.StorageState) (Login, error) {
	login := Login{Account: account, Saved: time.Now().UTC().Truncate(time.Second), Expires: expiry(site.URL, state.Cookies), Cookies: len(state.Cookies)}
	for _, origin := range state.Origins {
		login.StorageItems += len(origin.LocalStorage)
	}
	if login.Cookies+login.StorageItems == 0 {
		return login, errors.New("there are no cookies and no local storage, so nothing was saved; sign in first")
	}
	path, err := s.loginPath(site.Name, account)
	if err != nil {
		return login, err
	}
	plain, err := json.Marshal(state)
	if err != nil {
		return login, err
	}
	sealed, err := s.Vault.Seal(plain, loginLabel(site.Name, account))
	if err != nil {
		return login, err
	}
	return login, store.Save(loginFormat, path, loginFile{login, sealed})
}

// expiry is that of the site's HttpOnly cookies, since a session's cookie usually is one. If it has none, all its cookies count.
func expiry(address string, cookies []browser.Cookie) *time.Time {
	site, err := url.Parse(address)
	if err != nil {
		return nil
	}
	own := slices.DeleteFunc(slices.Clone(cookies), func(c browser.Cookie) bool {
		return !strings.HasSuffix("."+site.Hostname(), "."+strings.Trim(c.Domain, ".[]"))
	})
	if httpOnly := slices.DeleteFunc(slices.Clone(own), func(c browser.Cookie) bool { return !c.HTTPOnly }); len(httpOnly) > 0 {
		own = httpOnly
	}
	last := 0.0
	for _, cookie := range own {
		if cookie.Expires <= 0 {
			return nil
		}
		last = max(last, cookie.Expires)
	}
	if last == 0 {
		return nil
	}
	return new(time.Unix(int64(last), 0).UTC())
}

func (s Store) loadLogin(site, account string) (file loginFile, path string, err error) {
	if path, err = s.loginPath(site, account); err == nil {
		err = loginFormat.Load(path, &file)
	}
	file.Account = account
	return file, path, err
}

// Logins returns a site's logins that can be read, and an error for the others. It needs no key.
func (s Store) Logins(site string) ([]Login, error) {
	accounts, problems := store.Names(s.loginsDir(site), ".json")
	logins := []Login{}
	for _, account := range accounts {
		if file, _, err := s.loadLogin(site, account); err != nil {
			problems = errors.Join(problems, err)
		} else {
			logins = append(logins, file.Login)
		}
	}
	return logins, problems
}

// State decrypts a login. With no account named it is the default one, or the only one; the state is nil if the site has none.
func (s Store) State(site, account string) (*browser.StorageState, Login, error) {
	if account == "" {
		accounts, err := store.Names(s.loginsDir(site), ".json")
		switch {
		case err != nil || len(accounts) == 0:
			return nil, Login{}, err
		case len(accounts) == 1:
			account = accounts[0]
		case slices.Contains(accounts, DefaultAccount):
			account = DefaultAccount
		default:
			return nil, Login{}, fmt.Errorf("%s has several logins (%s); choose one, as in --site %[1]s/%[3]s", site, strings.Join(accounts, ", "), accounts[0])
		}
	}
	file, path, err := s.loadLogin(site, account)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, file.Login, noLogin(site, account)
	} else if err != nil {
		return nil, file.Login, err
	}
	plain, err := s.Vault.Unseal(path, file.State, loginLabel(site, account))
	if err != nil {
		return nil, file.Login, err
	}
	state := new(browser.StorageState)
	return state, file.Login, json.Unmarshal(plain, state)
}

func noLogin(site, account string) error {
	return fmt.Errorf("%s has no login %q; save one with 'login %[1]s --as %[2]s'", site, account)
}

// RemoveLogin deletes one.
func (s Store) RemoveLogin(site, account string) error {
	path, err := s.loginPath(site, account)
	if err == nil {
		err = store.Remove(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return noLogin(site, account)
	}
	return err
}
