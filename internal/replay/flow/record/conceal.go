package record

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

// The marks that redaction leaves for a secret that was typed, and for a value in an address.
const (
	scrubbed = "•••"
	hidden   = "…"
)

// isSecret tells whether text holds something that has been typed into a secret field.
func (d *draft) isSecret(text string) bool {
	return strings.Count(d.Redact(text), scrubbed) > strings.Count(text, scrubbed)
}

// holdsSecretLink tells whether text has an address with a value that looks secret.
func holdsSecretLink(text string) bool {
	return policy.RedactText(text, policy.RedactLink) != text || (!strings.Contains(text, " ") && strings.Contains(text, "?") && policy.RedactLink(text) != text)
}

func fieldName(attempt browser.Attempt) string {
	if attempt.Target == nil {
		return attempt.Step.Name
	}
	return cmp.Or(attempt.Target.Name, attempt.Target.Attributes["name"])
}

// conceal returns the template of a var that stands for a secret, and is named after its place.
func (d *draft) conceal(place string) string {
	words := strings.FieldsFunc(strings.ToLower(place), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	stem := strings.Join(words[:min(len(words), 3)], "_")
	if flowfile.CheckVarName(stem) != nil || len(stem) > 40 {
		stem = "password"
	}
	name := stem
	for n := 2; ; n++ {
		v, err := d.Var(name)
		if err != nil {
			d.Vars = append(d.Vars, flowfile.Var{Name: name, Concealed: true})
			break
		}
		// The caller has given that name to the secret, though it may be too short to be known as one.
		if _, given := d.vars.Values[v.Name]; given && (v.Concealed || v.Sensitive()) && slices.Contains(d.unused(), v.Name) {
			name = v.Name
			d.hide(name)
			break
		}
		name = fmt.Sprintf("%s_%d", stem, n)
	}
	return flowfile.Reference(name)
}

func (d *draft) hide(name string) {
	d.Vars[slices.Index(d.VarNames(), name)] = flowfile.Var{Name: name, Concealed: true}
}

// address makes a template of a URL, with a concealed var for each value in it that looks secret.
func (d *draft) address(address string) string {
	var out strings.Builder
	for rest := d.vars.URL(address); rest != ""; {
		end := len(rest)
		if at := strings.IndexAny(rest[1:], "?&#"); at >= 0 {
			end = at + 1
		}
		out.WriteString(d.addressPart(rest[:end]))
		rest = rest[end:]
	}
	return out.String()
}

// addressPart takes all that is before the query, or one pair with the mark that leads it.
func (d *draft) addressPart(template string) string {
	if !strings.ContainsAny(template[:1], "?&#") {
		if d.isSecret(flowfile.Fill(template, nil)) {
			return d.conceal("address")
		}
		return template
	}
	written := flowfile.Fill(template, d.vars.Values)
	key, value, isPair := strings.Cut(template[1:], "=")
	probe := "?" + written[1:]
	if policy.RedactLink(probe) == probe && !d.isSecret(written) && value != hidden {
		return template
	}
	for _, v := range d.Vars {
		if value == flowfile.Reference(v.Name) {
			d.hide(v.Name)
			return template
		}
	}
	if !isPair || !strings.Contains(policy.RedactLink(probe), "=") {
		return template[:1] + d.conceal("token")
	}
	name, _ := url.QueryUnescape(key)
	return template[:1] + key + "=" + d.conceal(name)
}

// nameConcealed gives the one concealed text the name that the caller chose for it, and notes what each run must be given.
func (d *draft) nameConcealed() error {
	var made, names []string
	for _, v := range d.Vars {
		if _, given := d.vars.Values[v.Name]; !given {
			made = append(made, v.Name)
		}
	}
	for _, name := range d.unused() {
		if v, _ := d.Var(name); !v.Sensitive() || len(made) == 0 {
			continue
		} else if len(made) > 1 {
			return fmt.Errorf("it is not known which secret field %s is for, so nothing was saved; leave it out, as those fields become the vars %s", name, strings.Join(made, ", "))
		}
		d.replaceVar(made[0], name)
		d.hide(name)
		made = nil
	}
	for _, v := range d.Vars {
		if v.Concealed {
			names = append(names, v.Name)
		}
	}
	if names != nil {
		d.notes = append(d.notes, fmt.Sprintf("secret text was not saved, so each run needs the var %s. To run without, have the user store it with 'leanbrowser-mcp secret set', and type it with secret",
			strings.Join(names, ", ")))
	}
	return nil
}

func (d *draft) replaceVar(old, name string) {
	for _, step := range d.Steps {
		for _, templates := range step.Args {
			for i := range templates {
				templates[i] = strings.ReplaceAll(templates[i], flowfile.Reference(old), flowfile.Reference(name))
			}
		}
	}
	d.Vars = slices.DeleteFunc(d.Vars, func(v flowfile.Var) bool { return v.Name == old })
}
