package flowfile

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Brief is a file's text without the fingerprints, which cost most of its tokens and tell a model nothing.
func Brief(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if bare := strings.TrimSpace(line); bare != "" && !strings.HasPrefix(strings.TrimPrefix(bare, "to_"), "fingerprint: {") {
			out.WriteString(line)
		}
	}
	return out.String()
}

// Brief is the step as its file has it, without the fingerprints.
func (s Step) Brief() string { return Brief(item(stepNode(s), "")) }

// WithFingerprints gives the steps of an edited Brief the fingerprints that they had in the old flow.
// A step whose target has been edited gets none, and means what it says.
func WithFingerprints(path, text string, old []Step) (string, error) {
	f, err := Parse(path, text)
	if err != nil {
		return "", err
	}
	document, _ := parseYAML(text)
	nodes, restored := stepsIn(document), false
	for i, was := range counterparts(f.Steps, old) {
		node := resolved(nodes[i])
		for _, key := range []string{"fingerprint", "to_fingerprint"} {
			if value := valueOf(stepNode(was), key); value != nil && valueOf(node, key) == nil {
				put(node, key, value)
				restored = true
			}
		}
	}
	if !restored {
		return text, nil
	}
	return marshal(document), nil
}

func stepsIn(document *yaml.Node) []*yaml.Node {
	if root := document.Content[0]; root.Kind == yaml.MappingNode {
		return valueOf(root, "steps").Content
	}
	return document.Content[0].Content
}

// counterparts finds for each step the old one that it was. Where several have one target's words, they are told
// apart by the rest of what they say, or else by their order. In doubt there is none, since another's fingerprint would find another element.
func counterparts(steps, old []Step) map[int]Step {
	target := func(s Step) string {
		return strings.Join([]string{s.Kind().Name, s.Arg("name"), s.Arg("role"), s.Arg("near"), s.Arg("css"), s.Arg("nth"), s.Arg("to")}, "\n")
	}
	briefs := map[string][]int{}
	for at, s := range old {
		briefs[s.Brief()] = append(briefs[s.Brief()], at)
	}
	was, now := map[string][]int{}, map[string][]int{}
	for at, s := range old {
		was[target(s)] = append(was[target(s)], at)
	}
	for at, s := range steps {
		now[target(s)] = append(now[target(s)], at)
	}
	found := map[int]Step{}
	for at, s := range steps {
		if same := briefs[s.Brief()]; len(same) == 1 {
			found[at] = old[same[0]]
		} else if alike := was[target(s)]; len(alike) == len(now[target(s)]) {
			found[at] = old[alike[slices.Index(now[target(s)], at)]]
		}
	}
	return found
}
