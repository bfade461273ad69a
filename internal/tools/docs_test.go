package tools

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"text/template"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
)

var update = flag.Bool("update", false, "rewrite docs/tools.md")

const docsPath, docsTemplate = "../../docs/tools.md", "testdata/tools.md.tmpl"

func TestToolDocs(t *testing.T) {
	page := template.New(filepath.Base(docsTemplate))
	page.Funcs(template.FuncMap{"hints": hintsOf, "quoted": strings.NewReplacer("\n", "\\\n> ").Replace, "parameters": parametersOf, "notes": func(tool Tool) (string, error) {
		var notes strings.Builder
		err := page.ExecuteTemplate(&notes, tool.Name, nil)
		return notes.String(), err
	}})
	var got bytes.Buffer
	if err := template.Must(page.ParseFiles(docsTemplate)).Execute(&got, Core()); err != nil {
		t.Fatal(err)
	}
	text := strings.TrimSpace(got.String()) + "\n"

	for _, kind := range browser.StepKinds() {
		if !leadsARow(section(text, "Steps"), kind) {
			t.Errorf("%s does not describe the step kind %s", docsTemplate, kind)
		}
	}
	for _, code := range errorCodes(t) {
		if !leadsARow(section(text, "Error codes"), code) {
			t.Errorf("%s does not describe the error code %s", docsTemplate, code)
		}
	}
	if *update {
		if err := os.WriteFile(docsPath, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if stored, err := os.ReadFile(docsPath); err != nil || string(stored) != text {
		t.Errorf("docs/tools.md is out of date (%v); run make docs", err)
	}
}

func section(text, heading string) string {
	_, rest, _ := strings.Cut(text, "\n## "+heading+"\n")
	body, _, _ := strings.Cut(rest, "\n## ")
	return body
}

func leadsARow(text, name string) bool {
	return regexp.MustCompile("(?m)^\\|[^|]*`" + name + "`").MatchString(text)
}

// errorCodes reads the codes out of the sources that declare them.
func errorCodes(t *testing.T) (codes []string) {
	for path, pattern := range map[string]string{"../base/code/code.go": `= "(\w+)"`} {
		source, err := os.ReadFile(path)
		matches := regexp.MustCompile(pattern).FindAllSubmatch(source, -1)
		if matches == nil {
			t.Fatalf("no codes in %s (%v)", path, err)
		}
		for _, match := range matches {
			codes = append(codes, string(match[1]))
		}
	}
	return codes
}

func hintsOf(tool Tool) string {
	return fmt.Sprintf("%t | %t | %t | %t", tool.ReadOnly, tool.Destructive, tool.Idempotent, tool.OpenWorld)
}

// parametersOf is a table of a tool's parameters, with neighbours that are alike in one row.
func parametersOf(tool Tool) string {
	if len(tool.Params) == 0 {
		return "No parameters.\n"
	}
	var names, rests []string
	for _, p := range tool.Params {
		field := p.typeIn(tool.request)
		kind := typeName(field)
		if p.Items != nil {
			kind += " of [steps](#steps)"
		} else if field.Kind() == reflect.Slice {
			kind += " of strings"
		}
		if p.Required {
			kind += ", required"
		}
		about := p.About
		if p.Enum != nil {
			about = "`" + strings.Join(p.Enum, "`, `") + "`"
		}
		if rest, last := kind+" | "+about, len(rests)-1; last >= 0 && rests[last] == rest {
			names[last] += ", `" + p.Name + "`"
		} else {
			names, rests = append(names, "`"+p.Name+"`"), append(rests, rest)
		}
	}
	table := "| parameter | type | |\n| --- | --- | --- |\n"
	for i := range names {
		table += "| " + names[i] + " | " + strings.TrimSpace(rests[i]) + " |\n"
	}
	return table
}
