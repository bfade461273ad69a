package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// debianPages are under usr/share. The wildcards cover the release in a package's name.
var debianPages = []string{
	"doc/python3*/html/library/json.html",              // an API reference with a sidebar
	"doc/postgresql-doc-*/html/functions-string.html",  // tables of prose and code
	"doc/sqlite3*/wal.html",                            // a long article
	"debian-reference/ch08.ja.html",                    // Japanese
	"doc/python3*/html/library/index.html",             // hundreds of links
	"doc/git*/git-commit.html",                         // a manual page
	"doc/apache2-doc/manual/en/mod/mod_alias.html",     // two columns and boxed examples
	"doc/postgresql-doc-*/html/errcodes-appendix.html", // one dense table
	"doc/python3*/html/tutorial/datastructures.html",   // highlighted code
	"doc/sqlite3*/index.html",                          // a home page with a menu
	"doc/postgresql-doc-*/html/sql-createindex.html",   // a command's reference
	"doc/python3*/html/index.html",                     // a short portal with a search form
}

type pageSet struct {
	root  string
	paths []string
	// origin says where the pages come from, and holds no path.
	origin string
}

// choosePages takes the given folder, or else the packages that fetch-pages.sh unpacked.
func choosePages(given, unpacked string, limit int) (set pageSet, err error) {
	if given != "" {
		set, err = folderPages(given)
	} else {
		set, err = packagePages(unpacked)
	}
	if limit > 0 && limit < len(set.paths) {
		set.paths = set.paths[:limit]
	}
	return set, err
}

func folderPages(folder string) (pageSet, error) {
	paths, _ := fs.Glob(os.DirFS(folder), "*.html")
	if len(paths) == 0 {
		return pageSet{}, fmt.Errorf("-pages: no .html file is in %s (under make, a relative path starts at bench/)", folder)
	}
	return pageSet{folder, paths, "a folder given with `-pages`"}, nil
}

func packagePages(unpacked string) (pageSet, error) {
	list, err := os.ReadFile(filepath.Join(unpacked, "packages.txt"))
	if err != nil {
		return pageSet{}, fmt.Errorf("%w; run make bench, which fetches the pages, or pass -pages", err)
	}
	var packages []string
	for line := range strings.Lines(string(list)) {
		if !strings.HasPrefix(line, "libjs-") {
			packages = append(packages, strings.TrimSpace(line))
		}
	}
	set := pageSet{root: filepath.Join(unpacked, "usr/share"), origin: strings.Join(packages, ", ")}
	for _, pattern := range debianPages {
		// A page that another release lacks only makes the set smaller, and the report gives its size.
		if found, _ := fs.Glob(os.DirFS(set.root), pattern); len(found) > 0 {
			set.paths = append(set.paths, found[0])
		}
	}
	if len(set.paths) == 0 {
		return pageSet{}, fmt.Errorf("%s holds none of the pages; remove it and run make bench", unpacked)
	}
	return set, nil
}
