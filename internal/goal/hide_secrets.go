package goal

import (
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

const mask = "•••"

func (vs *values) conceal(v *value) {
	// Hiding one or two characters wherever they stand would shred the page.
	if v.concealed, v.shown = true, false; utf8.RuneCountInString(v.text) > 2 {
		vs.hidden.Keep(v.text)
	}
}

// hideQuery hides the secret-looking values of an address, which a page may repeat outside any URL.
func (vs *values) hideQuery(address string) {
	for _, pair := range strings.FieldsFunc(address, func(r rune) bool { return r == '?' || r == '&' || r == '#' }) {
		if _, text, ok := strings.Cut(pair, "="); ok && policy.RedactLink("?"+pair) != "?"+pair {
			vs.hidden.Add(text)
			if plain, err := url.QueryUnescape(text); err == nil {
				vs.hidden.Add(plain)
			}
		}
	}
}

// scrub makes text fit to send and to store.
func (vs *values) scrub(text string) string {
	return policy.RedactText(vs.hidden.Scrub(snapshot.Clean(text)), policy.RedactURL)
}

// soundsSecret tells whether the name of an input or a field says that its value is.
func soundsSecret(name string) bool {
	return policy.LooksSecret(name, "x") || slices.ContainsFunc(wordsOf(name), func(word string) bool {
		return slices.Contains([]string{"card", "cc", "iban", "2fa", "mfa", "passwort", "kennwort", "passe", "contrasena", "senha"}, word)
	})
}

// reveal marks the inputs that are plainly no password: by their name, or by being named like an ordinary field of the page.
func (vs *values) reveal(p *page) {
	plainNames := strings.Fields("q query search term keyword email mail user username name firstname lastname company city country title subject message comment")
	for _, v := range vs.list {
		if v.source != fromInput || v.concealed {
			continue
		}
		words := wordsOf(v.name)
		plain := v.shown || (len(words) > 0 && slices.Contains(plainNames, words[len(words)-1]))
		ordinary, secret := p.fieldsNamed(v.name)
		v.shown = (plain || ordinary) && !secret && vs.scrub(v.text) == v.text
	}
}
