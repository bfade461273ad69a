// Package sources turns positions in a page's scripts into those of the files that they were made from, by source maps.
package sources

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-sourcemap/sourcemap"
)

const (
	// maxMapBytes bounds one map, and maxKeptBytes those that a Cache holds.
	maxMapBytes  = 32 << 20
	maxKeptBytes = 2 * maxMapBytes
)

// Position is a place in a script or a source file. Line and Column count from 1.
type Position struct {
	File         string
	Line, Column int
}

func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// stackFrame finds a position as V8 writes it in a stack. A bundler's own addresses may hold brackets.
var stackFrame = regexp.MustCompile(`([a-z][\w+.-]*://\S+?):(\d+):(\d+)`)

// InStack returns the positions in a stack, from its top.
func InStack(stack string) (found []Position) {
	for _, match := range stackFrame.FindAllStringSubmatch(stack, -1) {
		line, _ := strconv.Atoi(match[2])
		column, _ := strconv.Atoi(match[3])
		found = append(found, Position{match[1], line, column})
	}
	return found
}

// Script is one that a page is running, as Chrome describes it. Its lines and columns count from 0.
type Script struct {
	URL    string `json:"url"`
	MapURL string `json:"sourceMapURL"`
	Hash   string `json:"hash"`
	// Named means that it gave itself its URL. Any other may be a part of a document, which starts at StartLine and StartColumn.
	Named       bool `json:"hasSourceURL"`
	StartLine   int  `json:"startLine"`
	StartColumn int  `json:"startColumn"`
	EndLine     int  `json:"endLine"`
}

// Cache keeps the maps that have been read, and the failures to read one. The zero value is empty.
type Cache struct {
	maps  map[string]*sourcemap.Consumer
	bytes int
}

// Finder finds positions in the sources of some scripts, of which the later replace the earlier.
type Finder struct {
	Scripts []Script
	// Client fetches the maps that are files of their own.
	Client *http.Client
	Cache  *Cache
}

// Original returns the source's position, or with false the one given.
func (f Finder) Original(ctx context.Context, at Position) (Position, bool) {
	for _, script := range slices.Backward(f.Scripts) {
		line, column := at.Line, at.Column-1
		if !script.Named {
			if line -= script.StartLine; line == 1 {
				column -= script.StartColumn
			}
		}
		if script.URL != at.File || line < 1 || column < 0 || line > script.EndLine-script.StartLine+1 {
			continue
		}
		if found, ok := lookUp(f.mapOf(ctx, script), line, column); ok {
			found.File = fileName(script, found.File)
			return found, true
		}
		break
	}
	return at, false
}

// Rewrite puts the sources' positions into a text that holds a stack.
func (f Finder) Rewrite(ctx context.Context, text string) string {
	return stackFrame.ReplaceAllStringFunc(text, func(frame string) string {
		if found, ok := f.Original(ctx, InStack(frame)[0]); ok {
			return found.String()
		}
		return frame
	})
}

func (f Finder) mapOf(ctx context.Context, script Script) *sourcemap.Consumer {
	key, cache := script.URL+" "+script.Hash, f.Cache
	if known, ok := cache.maps[key]; ok || ctx.Err() != nil {
		return known
	}
	data, err := f.read(ctx, script)
	if cache.bytes += len(key) + len(data); cache.maps == nil || cache.bytes > maxKeptBytes {
		*cache = Cache{map[string]*sourcemap.Consumer{}, len(data)}
	}
	if cache.maps[key] = nil; err == nil {
		cache.maps[key] = parse(data)
	}
	return cache.maps[key]
}

func (f Finder) read(ctx context.Context, script Script) ([]byte, error) {
	if inline, ok := strings.CutPrefix(script.MapURL, "data:"); ok {
		kind, data, _ := strings.Cut(inline, ",")
		if strings.HasSuffix(kind, ";base64") {
			return base64.StdEncoding.DecodeString(data)
		}
		data, err := url.PathUnescape(data)
		return []byte(data), err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, script.mapAddress().String(), nil)
	if err != nil {
		return nil, err
	}
	response, err := f.Client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, errors.New(response.Status)
	}
	return io.ReadAll(io.LimitReader(response.Body, maxMapBytes))
}

// mapAddress is what the names in a script's map are relative to.
func (s Script) mapAddress() *url.URL {
	base, err := url.Parse(s.URL)
	if err != nil {
		return &url.URL{}
	}
	if !strings.HasPrefix(s.MapURL, "data:") {
		if own, err := base.Parse(s.MapURL); err == nil {
			return own
		}
	}
	return base
}

// parse and lookUp give nothing for a damaged map, on some of which the library panics.
func parse(data []byte) *sourcemap.Consumer {
	defer func() { _ = recover() }()
	parsed, _ := sourcemap.Parse("", data)
	return parsed
}

func lookUp(in *sourcemap.Consumer, line, column int) (found Position, ok bool) {
	if in == nil {
		return found, false
	}
	defer func() { _ = recover() }()
	file, _, line, column, ok := in.Source(line, column)
	return Position{file, line, column + 1}, ok && file != ""
}

// fileName is a source as its project names it: src/cart.ts for ../../src/cart.ts and for webpack://shop/./src/cart.ts.
func fileName(script Script, source string) string {
	address, err := script.mapAddress().Parse(source)
	switch {
	case err != nil || address.Path == "" || path.IsAbs(source):
		return source
	case address.Scheme == "file":
		return address.Path
	}
	return strings.TrimPrefix(path.Clean(address.Path), "/")
}
