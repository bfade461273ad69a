package flowfile

import (
	"fmt"
	"strings"
)

// Condition lets a step run only if the page shows If, and lacks Unless. The zero value always does.
type Condition struct {
	If     string `yaml:"if,omitempty"`
	Unless string `yaml:"unless,omitempty"`
}

// Wanted returns the condition with the vars' values in it.
func (c Condition) Wanted(values map[string]string) (Condition, error) {
	for _, text := range []*string{&c.If, &c.Unless} {
		names := VarsIn(*text)
		if *text = strings.TrimSpace(Fill(*text, values)); *text == "" && names != nil {
			return c, fmt.Errorf("the text of if or unless would be empty; give %s a value", names[0])
		}
	}
	return c, nil
}
