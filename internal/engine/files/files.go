// Package files serves a folder to the browser alone: it listens on no port, and the gate hands it each connection.
package files

import (
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Address is where pages find the folder.
const Address = "files.localhost:80"

// Folder is the full path of the folder that is served.
type Folder string

// Dial returns a connection on which the folder is served until it is closed.
func (f Folder) Dial() net.Conn {
	near, far := net.Pipe()
	server := &http.Server{Handler: f, ReadHeaderTimeout: time.Minute}
	// Serve returns as soon as the listener is empty, and leaves the connection running.
	_ = server.Serve(&oneConnection{Conn: far})
	return near
}

func (f Folder) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A page cannot set this header. It is "none" for an address that a step has opened.
	if site := r.Header.Get("Sec-Fetch-Site"); site == "cross-site" || site == "same-site" {
		http.Error(w, "This folder is not served to another origin's pages. Open its address directly.", http.StatusForbidden)
		return
	}
	// An edit shows at the next load, even within the second by which HTTP tells time.
	w.Header().Set("Cache-Control", "no-store")
	http.FileServerFS(f).ServeHTTP(w, r)
}

// Open judges a file both by the name that was asked for and by where its links lead.
func (f Folder) Open(name string) (fs.File, error) {
	root, err := filepath.EvalSymlinks(string(f))
	if err != nil {
		return nil, err
	}
	target, err := filepath.EvalSymlinks(filepath.Join(root, name))
	if err != nil {
		return nil, fs.ErrNotExist
	}
	inside, err := filepath.Rel(root, target)
	if err != nil || hidden(name) || hidden(inside) {
		return nil, fs.ErrNotExist
	}
	// Opening a named pipe would block.
	if info, err := os.Stat(target); err != nil || (!info.IsDir() && !info.Mode().IsRegular()) {
		return nil, fs.ErrNotExist
	}
	file, err := os.OpenInRoot(root, inside)
	if err != nil {
		return nil, err
	}
	return listed{file}, nil
}

// hidden holds for a path through a dot file, and so for one through "..".
func hidden(path string) bool {
	return path != "." && strings.Contains("/"+filepath.ToSlash(path), "/.")
}

// listed is a file that, as a folder, lists no dot files.
type listed struct{ *os.File }

func (l listed) ReadDir(n int) ([]fs.DirEntry, error) {
	entries, err := l.File.ReadDir(n)
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return hidden(entry.Name()) }), err
}

// oneConnection is a listener that has only this to accept.
type oneConnection struct {
	net.Conn
	taken bool
}

func (l *oneConnection) Accept() (net.Conn, error) {
	if l.taken {
		return nil, net.ErrClosed
	}
	l.taken = true
	return l.Conn, nil
}

func (l *oneConnection) Addr() net.Addr { return l.LocalAddr() }
func (l *oneConnection) Close() error   { return nil }
