package importer

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/kind"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

// varMark stands on both sides of a var's name in a draft's strings. No recorded text may hold it.
const varMark = "\x00"

// plain refuses a recorded text that could be taken for a var.
func (d *draft) plain(text string) string {
	if strings.Contains(text, varMark) {
		d.fail("a text holds the character NUL")
	}
	return text
}

// template is a draft's string as a flow holds it.
func template(text string) string {
	var out strings.Builder
	pieces := strings.Split(text, varMark)
	for i, piece := range pieces {
		switch {
		case i%2 == 1:
			out.WriteString(flowfile.Reference(piece))
		case i < len(pieces)-1:
			// A dollar sign just before a var is escaped as one before a brace is.
			out.WriteString(strings.TrimSuffix(flowfile.Literal(piece+"{"), "{"))
		default:
			out.WriteString(flowfile.Literal(piece))
		}
	}
	return out.String()
}

func (d *draft) varAt(name string) int {
	return slices.IndexFunc(d.vars, func(v flowfile.Var) bool { return fold.Letters(v.Name) == fold.Letters(name) })
}

// variable declares a var, unless that has been done, and returns what stands for it.
func (d *draft) variable(name string, concealed bool) string {
	if d.varAt(name) < 0 {
		d.vars = append(d.vars, flowfile.Var{Name: name, Concealed: concealed})
	}
	return varMark + d.vars[d.varAt(name)].Name + varMark
}

// secretField fits what a recording says of a field that takes a password or the like. Neither format gives a field's type.
func secretField(field string) bool {
	words := regexp.MustCompile(`(\p{Ll})(\p{Lu})`).ReplaceAllString(field, "$1 $2")
	return regexp.MustCompile(`(?i)pass ?(word|wort|wd|code|phrase)|kennwort|wachtwoord|lösenord|contraseña|mot de passe|hasło|парол|密码|密碼|パスワード|비밀번호|` +
		`(^|\PL)(pass|pwd?|senha|secret|token|api.?key|pin|t?otp|cv[cv]|card.?number|(security|verification|one.time).?code)(\PL|$)`).MatchString(words)
}

// conceal puts a var with no default in the place of each secret: what was typed into such a field, and what looks like one in an address.
func (d *draft) conceal() {
	stands := map[string]string{}
	hide := func(secret, stem, what string) {
		if stands[secret] != "" || secret == "" || strings.Contains(secret, varMark) {
			return
		}
		name := stem
		for n := 2; d.varAt(name) >= 0; n++ {
			name = fmt.Sprintf("%s_%d", stem, n)
		}
		stands[secret] = d.variable(name, true)
		d.note("%s was not stored, and is the var %s. The recording still holds it", what, name)
	}
	typed := ""
	for i, s := range d.steps {
		row := kind.Of(s.Kind)
		if d.offset = s.offset; row.EntersText && secretField(s.field) {
			hide(s.Text, "password", "the text for what looks like a secret field")
		} else if row.EntersText && s.Text != "" {
			typed = "other typed text is stored as it was recorded, and a recording does not tell which fields are secret; look the flow over before you share it"
		}
		d.steps[i].URL = regexp.MustCompile(`[?&#][^?&#=]+=[^&#]+`).ReplaceAllStringFunc(s.URL, func(pair string) string {
			key, written, _ := strings.Cut(pair, "=")
			value, err := url.QueryUnescape(written)
			if err != nil || strings.Contains(value, varMark) || !policy.LooksSecret(key[1:], value) {
				return pair
			}
			hide(value, "token", "a value in the address that looks secret")
			return key + "=" + stands[value]
		})
	}
	d.replaceTyped(stands)
	if typed != "" {
		d.notes = append(d.notes, typed)
	}
}

// replaceTyped takes the var that stands for each secret. A password may be typed a second time, into a field that does not say so.
func (d *draft) replaceTyped(stands map[string]string) {
	for i, s := range d.steps {
		if stands[s.Text] != "" && kind.Of(s.Kind).EntersText && (secretField(s.field) || i > 0 && d.steps[i-1].Text == stands[s.Text]) {
			d.steps[i].Text = stands[s.Text]
		} else if d.offset = s.offset; holdsAny(s.Text+"\n"+s.URL+"\n"+s.CSS+"\n"+s.Name, stands) {
			d.note("this step has the same text as a secret, and is stored with it; edit the flow if it is the secret")
		}
	}
}

func holdsAny(text string, secrets map[string]string) bool {
	for secret := range secrets {
		if strings.Contains(text, secret) {
			return true
		}
	}
	return false
}
