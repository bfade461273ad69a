package browser

import (
	"cmp"
	"encoding/json"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/extract"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/tablog"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

const (
	// bodyChars is how much of a payload or a reply an inspection shows, and replyStartChars how much a notice does.
	bodyChars, replyStartChars = 1000, 200

	// defaultBodies is how many requests are shown with theirs.
	defaultBodies = 10

	bodyNotKept, bodyNotText = "(not kept)", "(not text)"
)

// bodies returns a request's payload and its reply, fit to show. Each is empty if there was none.
func (z *censor) bodies(r tablog.Request) (payload, reply string) {
	if r.HasPayload {
		payload = z.body(r.Payload, false)
	}
	if r.Status != 0 && r.Status != 204 && r.RedirectURL == "" {
		reply = z.body(r.Reply, r.Status >= 400)
	}
	return snapshot.Shorten(payload, bodyChars), snapshot.Shorten(reply, bodyChars)
}

// body redacts a body by its form, and puts it on one line. refusal means that it came with an error status.
func (z *censor) body(b tablog.Body, refusal bool) string {
	mediaType, params, _ := mime.ParseMediaType(b.Type)
	text := b.Text
	data, isJSON := extract.RedactJSON(closedJSON(text), z.text, func(key, value string) bool {
		// A refusal's code names its reason.
		return policy.LooksSecret(key, value) && (!refusal || !strings.EqualFold(key, "code"))
	})
	switch {
	case !b.Kept:
		return bodyNotKept
	case mediaType == "multipart/form-data":
		text = z.form(formOfParts(text, params["boundary"]))
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return bodyNotText
	case isJSON:
		text = markupEscapes.Replace(data)
	case mediaType == "application/x-www-form-urlencoded":
		text = z.form(text)
	case mediaType == "text/html":
		text = z.text(wordsOfHTML(text))
	default:
		text = z.text(text)
	}
	return fold.Spaces(snapshot.Clean(text))
}

// markupEscapes undoes what encoding/json does for the sake of HTML.
var markupEscapes = strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&")

// form redacts fields as it would a query's.
func (z *censor) form(fields string) string {
	return z.scrub(strings.TrimPrefix(z.redactLink("?"+z.scrub(fields)), "?"))
}

// formOfParts writes a multipart form as a plain one, with a file's name for its content.
func formOfParts(text, boundary string) string {
	var fields []string
	parts := multipart.NewReader(strings.NewReader(text), boundary)
	for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
		value, _ := io.ReadAll(part)
		fields = append(fields, url.QueryEscape(part.FormName())+"="+url.QueryEscape(cmp.Or(part.FileName(), string(value))))
	}
	return strings.Join(fields, "&")
}

// closedJSON ends JSON that was cut short after its last whole value, so that it is still redacted by its keys.
func closedJSON(text string) string {
	if !strings.HasSuffix(text, "…") {
		return text
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	var closers []byte
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		switch token {
		case json.Delim('{'):
			closers = slices.Insert(closers, 0, '}')
		case json.Delim('['):
			closers = slices.Insert(closers, 0, ']')
		case json.Delim('}'), json.Delim(']'):
			closers = closers[1:]
		}
	}
	start := strings.TrimRight(text[:decoder.InputOffset()], ",: \t\r\n")
	// It may end in a key, in a member of a list, or in one of an object.
	for _, rest := range []string{`:"…"`, `,"…"`, `,"…":"…"`, ""} {
		if closed := start + rest + string(closers); json.Valid([]byte(closed)) {
			return closed
		}
	}
	return text
}

// wordsOfHTML is what a page of a server's says, without its markup, in which tokens hide.
func wordsOfHTML(markup string) string {
	var words strings.Builder
	tokens, inCode := html.NewTokenizer(strings.NewReader(markup)), false
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind == html.TextToken && !inCode {
			words.WriteString(string(tokens.Text()) + " ")
		}
		name, _ := tokens.TagName()
		inCode = kind == html.StartTagToken && (string(name) == "script" || string(name) == "style")
	}
	return words.String()
}

// replyStart is what a notice adds of the reply to a refused write, which is nothing but on a loopback site.
func (c *call) replyStart(reply tablog.Body) string {
	if reply.Text == "" || !onLoopback(c.tab.State().URL) {
		return ""
	}
	ctx, cancel := c.extraTime()
	defer cancel()
	var logged tablog.Log
	if c.options.Diagnostics {
		logged = c.tab.Log()
	}
	hide, err := c.newCensor(ctx, logged)
	if err != nil {
		return ""
	}
	return ": " + snapshot.Quote(snapshot.Shorten(hide.body(reply, true), replyStartChars))
}
