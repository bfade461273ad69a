package extract

import (
	"encoding/json"
	"strings"

	"golang.org/x/net/html"
)

// hidden stands for a value that looks secret, as it does in a link.
const hidden = "…"

// Whole returns the markup with its body tag. It hides the data attributes that look secret.
func (d *Document) Whole(secret func(key, value string) bool) string {
	for n := range d.root.Descendants() {
		hideAttributes(n, secret)
	}
	hideAttributes(d.root, secret)
	var b strings.Builder
	if root := d.root.Parent; root != nil {
		hideAttributes(root, secret)
		_ = html.Render(&b, root)
	}
	return b.String()
}

func hideAttributes(n *html.Node, secret func(key, value string) bool) {
	for i, a := range n.Attr {
		if !strings.HasPrefix(a.Key, "data-") && a.Key != "content" {
			continue
		}
		if data, ok := RedactJSON(a.Val, func(text string) string { return text }, secret); ok && !secret(a.Key, "x") {
			n.Attr[i].Val = data
		} else if secret(a.Key, a.Val) || (a.Key == "content" && secret(Attr(n, "itemprop"), a.Val)) {
			n.Attr[i].Val = hidden
		}
	}
}

// textParts adds to parts each run of text under n, with a line break around each block and cell.
func textParts(n *html.Node, parts []*string) []*string {
	if n.Type == html.TextNode {
		return append(parts, &n.Data)
	}
	apart := IsBlock(n) || isCell(n)
	if apart {
		parts = append(parts, new("\n"))
	}
	for child := range n.ChildNodes() {
		parts = textParts(child, parts)
	}
	if apart {
		parts = append(parts, new("\n"))
	}
	return parts
}

// RedactJSON writes a JSON object or list again, in its order. Its strings go through
// safe, and a value that looks secret, or is anywhere under a key that does, is hidden.
func RedactJSON(text string, safe func(string) string, secret func(key, value string) bool) (_ string, ok bool) {
	if text = strings.TrimSpace(text); strings.IndexAny(text, "[{") != 0 || !json.Valid([]byte(text)) {
		return "", false
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var out []byte
	put := func(value any) {
		encoded, _ := json.Marshal(value)
		out = append(out, encoded...)
	}
	var next func(hide bool)
	next = func(hide bool) {
		token, _ := decoder.Token()
		open, nested := token.(json.Delim)
		if !nested {
			put(redactScalar(token, hide, safe, secret))
			return
		}
		out = append(out, byte(open))
		for first := true; decoder.More(); first = false {
			if !first {
				out = append(out, ',')
			}
			key := ""
			if open == '{' {
				token, _ = decoder.Token()
				key = token.(string)
				put(safe(key))
				out = append(out, ':')
			}
			next(hide || (key != "" && secret(key, "x")))
		}
		token, _ = decoder.Token()
		out = append(out, byte(token.(json.Delim)))
	}
	next(false)
	return string(out), true
}

func redactScalar(token json.Token, hide bool, safe func(string) string, secret func(key, value string) bool) json.Token {
	switch value := token.(type) {
	case string:
		// In an absolute link, safe hides just the part that looks secret.
		if hide || (!strings.HasPrefix(value, "http") && secret("v", value)) {
			return hidden
		}
		return safe(value)
	case json.Number:
		if hide || safe(value.String()) != value.String() {
			return hidden
		}
	}
	return token
}
