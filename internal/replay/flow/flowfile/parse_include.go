package flowfile

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// readInclusion reads a step that runs another flow.
func readInclusion(node *yaml.Node) (s Step, err error) {
	if valueOf(node, "kind") != nil {
		return s, at(node, "a step has a kind or runs a flow, not both; write just flow: NAME")
	}
	err = eachKey(node, "a step that runs a flow", []string{"flow", "vars", "if", "unless"}, func(key string, value *yaml.Node) (err error) {
		switch key {
		case "flow":
			if s.Flow, err = scalar(key, value); err == nil && (strings.TrimSpace(s.Flow) == "" || strings.Contains(s.Flow, "${")) {
				err = at(value, "flow takes the name of a flow, with no var in it")
			}
		case "vars":
			s.Gives, err = readGiven(value)
		default:
			err = s.readCondition(key, value)
		}
		return err
	})
	return s, err
}

func readGiven(node *yaml.Node) (given map[string]string, err error) {
	if node.Kind != yaml.MappingNode {
		return nil, at(node, "a step's vars is written as lines of name: value")
	}
	given = map[string]string{}
	for pair := range slices.Chunk(node.Content, 2) {
		name := pair[0].Value
		if _, twice := given[name]; twice {
			return nil, at(pair[0], "the var %.40s is given twice", name)
		} else if given[name], err = template(name, resolved(pair[1])); err != nil {
			return nil, err
		}
	}
	return given, nil
}

func (c *Condition) readCondition(key string, node *yaml.Node) error {
	text, err := template(key, node)
	if err == nil && (node.Tag == "!!bool" || strings.TrimSpace(text) == "") {
		return at(node, "%s takes a text to look for on the page, such as Accept cookies", key)
	}
	*map[string]*string{"if": &c.If, "unless": &c.Unless}[key] = text
	return err
}
