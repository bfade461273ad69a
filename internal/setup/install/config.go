package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
)

const (
	// maxConfig leaves room for Claude Code's state, which grows with use.
	maxConfig = 32 << 20
	bom       = "\uFEFF"
)

// syntax edits the text of a config, and leaves every byte outside our entry as it is.
// The text ends in a line break, and set and remove get only text that decode accepts.
type syntax interface {
	// section is the key under which the servers are.
	section() string
	// decode gives an error that names the line.
	decode(text string) (map[string]any, error)
	// set gives our entry a field, and makes the entry if there is none.
	set(text, newline string, f field) string
	// remove takes our entry out, and with tidy also the section if it is then empty.
	remove(text string, tidy bool) string
}

// config is a host's file as it was read.
type config struct {
	host
	// raw is nil if there is no file.
	raw  []byte
	mode fs.FileMode
	// The file is mark and text, less a last line break that was added for parsing.
	mark, text, added string
	newline           string
	values            map[string]any
}

func readConfig(h host) (*config, error) {
	c := &config{host: h, mode: 0o600, newline: "\n"}
	info, err := os.Stat(h.config)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return c, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a plain file")
	}
	c.mode = info.Mode().Perm()
	if c.raw, err = store.ReadBytes(h.config, maxConfig); err != nil {
		return nil, err
	}
	return c, c.parse()
}

func (c *config) parse() error {
	plain, err := store.Text(c.raw)
	if err != nil {
		return err
	}
	// No host reads UTF-16, or lines that end in CR alone, so those are not kept.
	c.text = plain
	if bytes.Contains(c.raw, []byte("\n")) == strings.Contains(plain, "\n") && !bytes.HasPrefix(c.raw, []byte("\xff\xfe")) && !bytes.HasPrefix(c.raw, []byte("\xfe\xff")) {
		c.text = string(c.raw)
	}
	if rest, marked := strings.CutPrefix(c.text, bom); marked {
		c.mark, c.text = bom, rest
	}
	if 2*strings.Count(c.text, "\r\n") > strings.Count(c.text, "\n") {
		c.newline = "\r\n"
	}
	if c.text != "" && !strings.HasSuffix(c.text, "\n") {
		c.text, c.added = c.text+c.newline, c.newline
	}
	c.values, err = c.syntax.decode(c.text)
	return err
}

func (c *config) servers() map[string]any {
	servers, _ := c.values[c.syntax.section()].(map[string]any)
	return servers
}

// entry returns ours, or nil.
func (c *config) entry() entry {
	ours, _ := c.servers()[serverName].(map[string]any)
	return ours
}

// with returns the file with fields set in our entry.
func (c *config) with(fields []field) ([]byte, error) {
	text := c.text
	for _, f := range fields {
		if canonical(c.entry()[f.key]) != canonical(f.value) {
			text = c.syntax.set(text, c.newline, f)
		}
	}
	return c.checked(text, c.entry().with(fields))
}

// without returns the file without our entry.
func (c *config) without(tidy bool) ([]byte, error) {
	return c.checked(c.syntax.remove(c.text, tidy), nil)
}

// checked reads an edit back, so that a layout that nobody foresaw is refused and not damaged.
func (c *config) checked(text string, want entry) ([]byte, error) {
	edited := &config{host: c.host}
	var err error
	edited.values, err = c.syntax.decode(text)
	if err != nil || canonical(edited.entry()) != canonical(want) || !reflect.DeepEqual(edited.others(), c.others()) {
		return nil, fmt.Errorf("its layout cannot be edited safely; take the %s entry out by hand, and try again", serverName)
	}
	return []byte(c.mark + strings.TrimSuffix(text, c.added)), nil
}

// others is every value but our entry, as text, since a NaN does not equal itself.
func (c *config) others() map[[2]string]string {
	others := map[[2]string]string{}
	for key, value := range c.values {
		if key != c.syntax.section() {
			others[[2]string{key}] = fmt.Sprint(value)
		}
	}
	for name, value := range c.servers() {
		if name != serverName {
			others[[2]string{c.syntax.section(), name}] = fmt.Sprint(value)
		}
	}
	return others
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }
