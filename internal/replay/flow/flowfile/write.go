package flowfile

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Encode writes a flow as a new file.
func Encode(f *Flow) string {
	head := &yaml.Node{Kind: yaml.MappingNode}
	put(head, "schema", textNode(f.schema().String()))
	if f.Description != "" {
		put(head, "description", textNode(f.Description))
	}
	vars := &yaml.Node{Kind: yaml.MappingNode}
	for _, v := range f.Vars {
		value := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
		if v.Default != nil {
			value = textNode(*v.Default)
		}
		if v.Concealed {
			value = &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
			put(value, "concealed", bareNode("true"))
		}
		vars.Content = append(vars.Content, textNode(v.Name), value)
	}
	if len(f.Vars) > 0 {
		put(head, "vars", vars)
	}
	var steps []string
	for _, step := range f.Steps {
		steps = append(steps, item(stepNode(step), "  "))
	}
	return marshal(head) + "steps:\n" + strings.Join(steps, "\n")
}

func marshal(node *yaml.Node) string {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	// Neither can fail for nodes that were parsed or built here.
	_ = encoder.Encode(node)
	_ = encoder.Close()
	return out.String()
}

// item writes a step as one item of a list whose dashes are indented so.
func item(step *yaml.Node, indent string) string {
	var out strings.Builder
	for line := range strings.Lines(marshal(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{step}})) {
		if line != "\n" {
			out.WriteString(indent)
		}
		out.WriteString(line)
	}
	return out.String()
}

func textNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(text, "\uFFFD")}
	// A block of text would lose or gain the white space at its ends.
	if strings.TrimSpace(text) != text || strings.ContainsAny(text, "\t\r\u0085\u2028\u2029") {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

func bareNode(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

func put(mapping *yaml.Node, key string, value *yaml.Node) {
	mapping.Content = append(mapping.Content, textNode(key), value)
}

func stepNode(s Step) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode}
	for _, f := range stepFields() {
		values := s.Args[f.name]
		switch {
		case values == nil:
		case f.list:
			list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
			for _, value := range values {
				list.Content = append(list.Content, textNode(value))
			}
			put(node, f.name, list)
		case !f.text && s.Vars(f.name) == nil:
			put(node, f.name, bareNode(values[0]))
		default:
			put(node, f.name, textNode(values[0]))
		}
	}
	var own yaml.Node
	_ = own.Encode(s) // it holds only strings, numbers and flags
	node.Content = append(node.Content, own.Content...)
	return node
}

// Same tells whether two steps would be written alike.
func (s Step) Same(other Step) bool { return marshal(stepNode(s)) == marshal(stepNode(other)) }

// errEdited means that a step is no longer what its update was made for.
var errEdited = errors.New("the step has been edited since the run began")

// Update returns a file's text with one step changed from old to now. Every line
// outside that step stays as it is, and so do the step's comments and the order of its keys.
func Update(path, text string, index int, old, now Step) (string, error) {
	f, err := Parse(path, text)
	if err != nil {
		return "", err
	}
	if index < len(f.Steps) && f.Steps[index].Same(now) {
		// A run beside this one has healed it.
		return text, nil
	} else if index >= len(f.Steps) || !f.Steps[index].Same(old) {
		return "", errEdited
	}
	document, _ := parseYAML(text)
	node := resolved(stepsIn(document)[index])
	merge(node, stepNode(old), stepNode(now))
	f.Steps[index] = now
	// A list on one line cannot be cut into lines, so there the whole file is written again.
	for _, updated := range []string{splice(text, node), marshal(document)} {
		if got, err := Parse(path, updated); err == nil && reflect.DeepEqual(got.Vars, f.Vars) && slices.EqualFunc(got.Steps, f.Steps, Step.Same) {
			return updated, nil
		}
	}
	return "", errors.New("the step is written in a way that cannot be changed by itself; edit it by hand")
}

// merge makes in a parsed mapping the changes that lead from old to now.
func merge(node, old, now *yaml.Node) {
	var content []*yaml.Node
	orphaned := ""
	for pair := range slices.Chunk(node.Content, 2) {
		key := plainKey(pair[0])
		was, value := valueOf(old, key), valueOf(now, key)
		switch {
		case was != nil && value == nil:
			orphaned = strings.Join([]string{orphaned, pair[0].HeadComment, pair[1].LineComment, pair[0].FootComment}, "\n")
			continue
		case was != nil && marshal(was) != marshal(value):
			value.LineComment, pair[1] = pair[1].LineComment, value
		}
		content = append(content, pair...)
	}
	node.Content = content
	for pair := range slices.Chunk(now.Content, 2) {
		if valueOf(node, pair[0].Value) == nil {
			node.Content = append(node.Content, pair...)
		}
	}
	if lines := strings.FieldsFunc(orphaned, func(r rune) bool { return r == '\n' }); len(lines) > 0 {
		last := node.Content[len(node.Content)-2]
		last.HeadComment = strings.TrimSpace(strings.Join(append(lines, last.HeadComment), "\n"))
	}
}

// splice writes a step over the lines that it came from. The comments above and below it are not among them.
func splice(text string, step *yaml.Node) string {
	lines := slices.Collect(strings.Lines(text))
	start := min(step.Line, len(lines)) - 1
	for start > 0 && !strings.HasPrefix(strings.TrimSpace(lines[start]), "-") {
		start--
	}
	depth := func(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
	end := start + 1
	for i := end; i < len(lines); i++ {
		if line := strings.TrimSpace(lines[i]); line == "" || line[0] == '#' {
			continue
		} else if depth(lines[i]) <= depth(lines[start]) {
			break
		}
		end = i + 1
	}
	bare := *step
	bare.HeadComment, bare.FootComment, bare.Content = "", "", nil
	below := strings.Join(lines[end:], "")
	for _, node := range step.Content {
		inner := *node
		if first, _, _ := strings.Cut(inner.FootComment, "\n"); !strings.Contains(strings.Join(lines[start:end], ""), first) {
			inner.FootComment = ""
		}
		bare.Content = append(bare.Content, &inner)
	}
	return strings.Join(lines[:start], "") + item(&bare, strings.Repeat(" ", depth(lines[start]))) + below
}
