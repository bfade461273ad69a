//go:build unix

package testapps

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const dokuWikiShare = "/usr/share/dokuwiki"

const dokuWikiConfig = `<?php
$conf['savedir'] = __DIR__ . '/data';
$conf['useacl'] = 0;
$conf['updatecheck'] = 0;
$conf['dnslookups'] = 0;
`

// A WikiApp is a running DokuWiki with no pages, which anyone may edit.
type WikiApp struct {
	URL  string // with no trailing slash; a page is at /doku.php?id=NAME
	data string
}

// A WikiPage is what DokuWiki has stored for one page.
type WikiPage struct {
	Text    string
	Changes []WikiChange // oldest first
}

// A WikiChange is one line of a page's change log.
type WikiChange struct {
	Type    string // C created, E edited, e minor edit, D deleted, R reverted
	Summary string
}

// DokuWiki starts Debian's DokuWiki on PHP's own web server, and stops it at cleanup.
func DokuWiki(t T) *WikiApp {
	t.Helper()
	s := newSite(t, "dokuwiki")
	app := &WikiApp{URL: "http://" + s.addr(), data: s.mkdir("data")}

	// Only root and www-data may read the package's data folder, so make an empty one.
	for _, name := range []string{"attic", "cache", "index", "locks", "log", "media", "media_attic", "media_meta", "meta", "pages", "tmp"} {
		s.mkdir(filepath.Join("data", name))
	}
	s.write("local.php", dokuWikiConfig)
	prepend := s.write("prepend.php", "<?php define('DOKU_CONF', __DIR__ . '/');\n")

	s.serve(s.command(s.onPath("php"), "-d", "auto_prepend_file="+prepend, "-d", "session.save_path="+s.mkdir("sessions"),
		"-S", s.addr(), "-t", s.installed(dokuWikiShare)), app.URL+"/doku.php?do=index")
	return app
}

// Page reads the page with an id such as "notes" or "team:notes" from disk.
// The error wraps [os.ErrNotExist] if there is no such page.
func (a *WikiApp) Page(id string) (WikiPage, error) {
	name := strings.ReplaceAll(id, ":", "/")
	text, err := os.ReadFile(filepath.Join(a.data, "pages", name+".txt"))
	if err != nil {
		return WikiPage{}, err
	}
	log, err := os.ReadFile(filepath.Join(a.data, "meta", name+".changes"))
	if err != nil {
		return WikiPage{}, err
	}
	page := WikiPage{Text: string(text)}
	for line := range strings.Lines(string(log)) {
		// time, address, type, id, user, summary, extra, change in size
		fields := strings.Split(line, "\t")
		if len(fields) < 7 {
			return WikiPage{}, fmt.Errorf("change log of %s: short line %q", id, line)
		}
		page.Changes = append(page.Changes, WikiChange{Type: fields[2], Summary: fields[5]})
	}
	return page, nil
}
