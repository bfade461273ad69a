package reader

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

const (
	// hidden is what redaction leaves of a value in an address, and masked of a typed secret.
	hidden = "…"
	masked = "•••"

	maxParamBytes = 2000
)

var (
	placeholder = lazy.Regexp(`\$\{([\w.-]+)\}`)
	notInName   = lazy.Regexp(`[^\w.-]+`)
)

// Template is an address in which ${name} stands for a parameter.
type Template struct {
	URL string `json:"url"`
	// Params holds the defaults. A parameter that has none must be given.
	Params map[string]string `json:"params"`
}

// split cuts an address after its host and port.
func split(address string) (origin, rest string) {
	_, after, _ := strings.Cut(address, "://")
	at := strings.IndexAny(after, "/?#")
	if at < 0 {
		return address, ""
	}
	return address[:len(address)-len(after)+at], after[at:]
}

// piece is a segment of a path or the value of a query, with what comes before it.
type piece struct {
	lead, text string
	inQuery    bool
	key        string
	// done means that text holds a placeholder.
	done bool
}

// piecesOf cuts up all after the host. A fragment may have a path and a query of its own.
func piecesOf(rest string) (pieces []piece) {
	for inQuery := false; rest != ""; {
		inQuery = rest[0] == '?' || (inQuery && rest[0] != '#')
		ends := "/?#"
		if inQuery {
			ends = "&#"
		}
		end := len(rest)
		if at := strings.IndexAny(rest[1:], ends); at >= 0 {
			end = at + 1
		}
		p := piece{lead: rest[:1], text: rest[1:end], inQuery: inQuery}
		key, value, paired := strings.Cut(p.text, "=")
		if paired && (inQuery || (p.lead == "#" && !strings.Contains(key, "/"))) {
			if cut := strings.IndexByte(value, '&'); cut >= 0 {
				value, end = value[:cut], 1+len(key)+1+cut
			}
			inQuery = true
			p = piece{lead: p.lead + key + "=", text: value, inQuery: true, key: unescape(key, true)}
		}
		pieces, rest = append(pieces, p), rest[end:]
	}
	return pieces
}

func unescape(text string, inQuery bool) string {
	if inQuery {
		text = strings.ReplaceAll(text, "+", " ")
	}
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

func escape(text string, inQuery bool) string {
	if inQuery {
		// %20 is a space in a fragment's query too, where + may not be.
		return strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
	}
	return url.PathEscape(text)
}

// templateOf makes parameters of every value in a redacted address's query, under its key, and of the values that params names.
func templateOf(address string, params map[string]string) (Template, error) {
	origin, rest := split(address)
	if !strings.HasPrefix(origin, "http") || strings.Contains(origin, hidden) {
		return Template{}, code.Invalid("this page has no address that a reader could open again; browser_open its URL first")
	}
	t, pieces := Template{Params: map[string]string{}}, piecesOf(rest)
	taken := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if name == "" || len(name) > 60 || notInName().MatchString(name) {
			return t, code.Invalid("%.70q cannot name a parameter; use letters, digits and _ - .", name)
		}
		if slices.ContainsFunc(pieces, func(p piece) bool { return p.key == name }) {
			continue
		}
		if !mark(pieces, name, params[name]) {
			return t, code.Invalid("the value of %s in params is not one part of this page's path, nor a value of its query; give it as the URL has it", name)
		}
		taken[name], t.Params[name] = true, params[name]
	}
	t.URL = origin
	for _, p := range pieces {
		switch value := unescape(p.text, p.inQuery); {
		case p.done:
		case p.key != "":
			name := freeName(p.key, taken)
			if taken[name], p.text = true, "${"+name+"}"; !strings.Contains(value, hidden) && !strings.Contains(value, masked) {
				t.Params[name] = value
			}
		case value == hidden:
			// A bare token.
			taken["token"], p.text = true, "${token}"
		case strings.Contains(value, masked):
			return t, code.Invalid("this page's address holds a secret, which a reader may not store")
		default:
			p.text = strings.ReplaceAll(p.text, "${", "$%7B")
		}
		t.URL += p.lead + p.text
	}
	// A secret is not stored even if the caller gave it in params.
	maps.DeleteFunc(t.Params, func(name, value string) bool {
		return params[name] != "" && policy.LooksSecret(name, value)
	})
	return t, nil
}

// freeName makes of a query's key a parameter's name that is not taken.
func freeName(key string, taken map[string]bool) string {
	stem := cmp.Or(strings.Trim(notInName().ReplaceAllString(key, "_"), "_"), "param")
	name := stem
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s_%d", stem, n)
	}
	return name
}

// mark puts a parameter in place of the pieces that are its value, or failing that of a word in one.
func mark(pieces []piece, name, value string) (found bool) {
	if value == "" {
		return false
	}
	for i, p := range pieces {
		if !p.done && unescape(p.text, p.inQuery) == value {
			pieces[i].text, pieces[i].done, found = "${"+name+"}", true, true
		}
	}
	word := regexp.MustCompile(`(?:^|[^\pL\d{$])(` + regexp.QuoteMeta(value) + `)(?:$|[^\pL\d}])`)
	for i, p := range pieces {
		text := unescape(p.text, p.inQuery)
		if at := word.FindStringSubmatchIndex(text); at != nil && !found && !strings.Contains(text, masked) {
			restore := strings.NewReplacer("%24%7B", "${", "$%7B", "${", "%7D", "}")
			pieces[i].text = restore.Replace(escape(text[:at[2]], p.inQuery)) + "${" + name + "}" + restore.Replace(escape(text[at[3]:], p.inQuery))
			pieces[i].done, found = true, true
		}
	}
	return found
}

// names lists the parameters in the order of their first use.
func (t Template) names() []string {
	names := []string{}
	for _, use := range placeholder().FindAllStringSubmatch(t.URL, -1) {
		if !slices.Contains(names, use[1]) {
			names = append(names, use[1])
		}
	}
	return names
}

// expand returns the address for some values. Each is escaped for its place, so none can reach another.
func (t Template) expand(given map[string]string) (string, error) {
	names := t.names()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		switch {
		case len(names) == 0:
			return "", code.Invalid("this reader has no parameters; save it again with params to make some")
		case !slices.Contains(names, name):
			return "", code.Invalid("this reader has no parameter %.70q; it has %s", name, strings.Join(names, ", "))
		case len(given[name]) > maxParamBytes:
			return "", code.Invalid("the parameter %s is longer than %d bytes", name, maxParamBytes)
		}
	}
	values := map[string]string{}
	maps.Copy(values, t.Params)
	maps.Copy(values, given)
	for _, name := range names {
		if _, ok := values[name]; !ok {
			return "", code.Invalid("this reader needs the parameter %s, whose value was not stored", name)
		}
	}
	address, rest := split(t.URL)
	for _, p := range piecesOf(rest) {
		text := placeholder().ReplaceAllStringFunc(p.lead+p.text, func(use string) string { return escape(values[use[2:len(use)-1]], p.inQuery) })
		if segment := unescape(text[1:], false); p.lead == "/" && text != p.lead+p.text && (segment == "" || segment == "." || segment == "..") {
			return "", code.Invalid("%s is a part of the path, so it cannot be empty, . or ..", placeholder().FindStringSubmatch(p.text)[1])
		}
		address += text
	}
	return address, nil
}

// describe says what a stored reader opens and takes.
func (t Template) describe() string {
	text := snapshot.Quote(snapshot.Shorten(t.URL, 300))
	for _, name := range t.names() {
		if _, stored := t.Params[name]; !stored {
			text += "; " + name + " is not stored, so give it in params each time"
		}
	}
	return text
}
