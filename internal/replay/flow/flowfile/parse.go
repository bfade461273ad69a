package flowfile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/kind"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/spell"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
)

// Parse reads a flow: a mapping with steps, or just the list of them. An error gives the path, the line and the cause.
func Parse(path, text string) (*Flow, error) {
	document, err := parseYAML(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	root := document.Content[0]
	// A newer file is told as that, whatever else it holds.
	if schema := valueOf(root, "schema"); schema != nil {
		if err := format.Check(path, schema.Value); err != nil {
			return nil, err
		}
	}
	f, err := readFlow(root)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

func parseYAML(text string) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var document, second yaml.Node
	err := decoder.Decode(&document)
	if errors.Is(err, io.EOF) {
		return nil, errors.New("line 1: the file is empty; a flow needs steps")
	}
	if err == nil {
		if err = decoder.Decode(&second); errors.Is(err, io.EOF) || (err == nil && isNull(second.Content[0])) {
			return &document, nil
		} else if err == nil {
			return nil, at(&second, "a second document starts here; a file holds one flow")
		}
	}
	return nil, explainYAML(text, err)
}

// explainYAML adds the usual causes to the parser's words. Its line may be that before the fault.
func explainYAML(text string, err error) error {
	message, line := strings.TrimPrefix(err.Error(), "yaml: "), 1
	if _, scanErr := fmt.Sscanf(message, "line %d:", &line); scanErr != nil {
		message = "line 1: " + message
	}
	lines := strings.Split(text, "\n")
	for i := max(0, line-1); i < min(len(lines), line+2); i++ {
		indent := lines[i][:len(lines[i])-len(strings.TrimLeft(lines[i], " \t\u00a0"))]
		if strings.ContainsAny(indent, "\t\u00a0") {
			return fmt.Errorf("line %d: YAML is indented with plain spaces, and this line has a tab or a no-break space", i+1)
		}
	}
	return fmt.Errorf(`%s; check the indentation there, and put quotes around a value that holds ": ", or ${…} inside { } or [ ]`, message)
}

func at(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", node.Line, fmt.Sprintf(format, args...))
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Tag == "!!null" }

func plainKey(key *yaml.Node) string { return strings.ToLower(strings.TrimSpace(key.Value)) }

func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if plainKey(mapping.Content[i]) == key {
			return resolved(mapping.Content[i+1])
		}
	}
	return nil
}

func kindOf(mapping *yaml.Node) string {
	if kind := valueOf(mapping, "kind"); kind != nil {
		return plainKey(kind)
	}
	return ""
}

// eachKey visits a mapping whose keys must be among the known, each once.
func eachKey(mapping *yaml.Node, what string, known []string, visit func(key string, value *yaml.Node) error) error {
	if mapping.Kind != yaml.MappingNode {
		return at(mapping, "%s is written as lines of key: value, with keys such as %s", what, known[0])
	}
	var seen []string
	for pair := range slices.Chunk(mapping.Content, 2) {
		key := plainKey(pair[0])
		switch {
		case slices.Contains(sessionFields, key):
			return at(pair[0], "%s lasts only as long as its session; a flow names its targets by name or css", key)
		case !slices.Contains(known, key):
			return at(pair[0], "unknown key %.40q in %s; did you mean %s?", pair[0].Value, what, tools.Meant(key, known, kindOf(mapping)))
		case slices.Contains(seen, key):
			return at(pair[0], "%s is given twice in %s; is a dash missing before a step?", key, what)
		}
		seen = append(seen, key)
		if err := visit(key, resolved(pair[1])); err != nil {
			return err
		}
	}
	return nil
}

// scalar returns a value as it is written, so that 007 and 1.10 stay what they are.
func scalar(key string, node *yaml.Node) (string, error) {
	switch {
	case node.Kind != yaml.ScalarNode:
		return "", at(node, "%s takes one value; put quotes around one that starts with { or [", key)
	case isNull(node) && node.Value == "":
		return "", at(node, `%s has no value; write "" for an empty one, and put quotes around one that starts with #`, key)
	case node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!"):
		return "", at(node, "put quotes around the value of %s, since it starts with !", key)
	}
	return node.Value, nil
}

func template(key string, node *yaml.Node) (string, error) {
	text, err := scalar(key, node)
	if err != nil {
		return "", err
	}
	if _, err := split(text); err != nil {
		return "", at(node, "%v", err)
	}
	return text, nil
}

// readList reads one value, or several if they may be a list.
func readList(key string, node *yaml.Node, list bool, read func(string, *yaml.Node) (string, error)) (texts []string, err error) {
	items := []*yaml.Node{node}
	if list && node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	for _, item := range items {
		text, err := read(key, resolved(item))
		if err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	return texts, nil
}

func flag(key string, node *yaml.Node) (bool, error) {
	set, err := strconv.ParseBool(plainFlag(node.Value))
	if err != nil {
		return false, at(node, "%s must be true or false", key)
	}
	return set, nil
}

func readFlow(root *yaml.Node) (*Flow, error) {
	f, steps := &Flow{}, root
	if root.Kind != yaml.SequenceNode {
		steps = &yaml.Node{Line: root.Line}
		if err := eachKey(root, "a flow", []string{"steps", "vars", "description", "name", "schema"}, func(key string, value *yaml.Node) (err error) {
			switch {
			case isNull(value):
			case key == "steps":
				steps = value
			case key == "vars":
				f.Vars, err = readVars(value)
			case key == "description":
				f.Description, err = scalar(key, value)
			}
			return err
		}); err != nil {
			return nil, err
		}
	}
	if steps.Kind != yaml.SequenceNode || len(steps.Content) == 0 || len(steps.Content) > MaxSteps {
		return nil, at(steps, `a flow needs a list of 1 to %d steps, each starting with "- kind:"`, MaxSteps)
	}
	for _, node := range steps.Content {
		step, err := readStep(resolved(node))
		if err != nil {
			return nil, err
		}
		step.Line = node.Line
		for _, name := range step.Vars() {
			if v, err := f.Var(name); err != nil {
				f.Vars = append(f.Vars, Var{Name: name})
			} else if v.Name != name {
				return nil, at(node, "the var %s is spelt %s elsewhere; spell it one way", name, v.Name)
			}
		}
		f.Steps = append(f.Steps, step)
	}
	return f, nil
}

func readVars(node *yaml.Node) (vars []Var, err error) {
	pairs := node.Content
	if node.Kind == yaml.SequenceNode {
		pairs = nil
		for _, name := range node.Content {
			pairs = append(pairs, name, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"})
		}
	} else if node.Kind != yaml.MappingNode {
		return nil, at(node, "vars is written as lines of name: default")
	}
	for pair := range slices.Chunk(pairs, 2) {
		v, value := Var{Name: pair[0].Value}, resolved(pair[1])
		if err := CheckVarName(v.Name); err != nil {
			return nil, at(pair[0], "%v", err)
		} else if slices.ContainsFunc(vars, func(other Var) bool { return fold.Letters(other.Name) == fold.Letters(v.Name) }) {
			return nil, at(pair[0], "the var %s is declared twice", v.Name)
		}
		read := func(key string, value *yaml.Node) (err error) {
			if key == "concealed" {
				v.Concealed, err = flag(key, value)
			} else if !isNull(value) {
				v.Default = new("")
				*v.Default, err = scalar(v.Name, value)
			}
			return err
		}
		if value.Kind == yaml.MappingNode {
			err = eachKey(value, "a var", []string{"default", "concealed"}, read)
		} else {
			err = read("default", value)
		}
		if err != nil {
			return nil, err
		}
		vars = append(vars, v)
	}
	return vars, nil
}

func readStep(node *yaml.Node) (Step, error) {
	if valueOf(node, "flow") != nil {
		return readInclusion(node)
	}
	s := Step{Args: map[string][]string{}}
	var known []string
	for _, f := range stepFields() {
		known = append(known, f.name)
	}
	err := eachKey(node, "a step", append(known, "check", "tab", "fingerprint", "to_fingerprint", "if", "unless", "into", "flow", "optional", "opens"), func(key string, value *yaml.Node) (err error) {
		switch key {
		case "check":
			s.Check, err = readCheck(value)
		case "if", "unless":
			err = s.readCondition(key, value)
		case "into":
			if s.Into, err = scalar(key, value); err == nil && CheckVarName(s.Into) != nil {
				err = at(value, "into takes the bare name of a var: %v", CheckVarName(s.Into))
			}
		case "optional":
			s.Optional, err = flag(key, value)
		case "opens":
			s.Opens, err = template(key, value)
		case "tab":
			if s.Tab, _ = strconv.Atoi(value.Value); s.Tab < 1 {
				err = at(value, "tab is a number: 1 for the tab that the flow starts in, 2 for the next that it opens")
			}
		case "fingerprint":
			s.Fingerprint, err = readFingerprint(value)
		case "to_fingerprint":
			s.ToFingerprint, err = readFingerprint(value)
		default:
			s.Args[key], err = readList(key, value, stepFields()[slices.Index(known, key)].list, template)
		}
		return err
	})
	switch kinds := browser.StepKinds(); {
	case err != nil:
		return s, err
	case kindOf(node) == "":
		return s, at(node, "the step has no kind; it may be %s", strings.Join(kinds, ", "))
	case kind.Instead(kindOf(node)) != "":
		return s, at(valueOf(node, "kind"), "unknown kind %.40q; %s", s.Arg("kind"), kind.Instead(kindOf(node)))
	case s.Kind().Name == "":
		return s, at(valueOf(node, "kind"), "unknown kind %.40q; did you mean %s? It may be %s", s.Arg("kind"), spell.Nearest(kindOf(node), kinds), strings.Join(kinds, ", "))
	case s.Into != "" && !s.Kind().Takes("format"):
		return s, at(valueOf(node, "into"), "into is for an extract step")
	case s.Check.Compares() && s.Args["submit"] == nil && !s.Kind().Triggers:
		return s, at(valueOf(node, "check"), "added, gone and closed are for a step that clicks, presses, drags, uploads, submits or answers a dialog; after another, use a wait step")
	}
	return s, nil
}

func readCheck(node *yaml.Node) (c Check, err error) {
	texts := map[string]*string{"text": &c.Text, "url": &c.URL, "added": &c.Added, "gone": &c.Gone, "closed": &c.Closed}
	err = eachKey(node, "a check", []string{"text", "url", "added", "gone", "closed", "changed", "no_error", "despite", "no_page_error"}, func(key string, value *yaml.Node) (err error) {
		switch {
		case key == "changed":
			c.Changed, err = flag(key, value)
		case key == "no_error":
			c.NoError, err = flag(key, value)
		case key == "no_page_error":
			c.NoPageError, err = flag(key, value)
		case key == "despite":
			c.Despite, err = readList(key, value, true, scalar)
		case value.Tag == "!!bool" && key != "text" && key != "url":
			err = at(value, "a check's %s is a text of the page, such as '${title}' or Save, not true or false", key)
		default:
			if *texts[key], err = template(key, value); err == nil && key == "url" && !strings.HasPrefix(c.URL, "/") {
				err = at(value, "a check's url is a path, such as /orders/:id")
			}
		}
		return err
	})
	return c, err
}
