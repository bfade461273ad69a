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

// Fill puts the vars' values in.
func (c Condition) Fill(values map[string]string) (Condition, error) {
	for _, text := range []*string{&c.If, &c.Unless} {
		names := VarsIn(*text)
		if *text = strings.TrimSpace(Fill(*text, values)); *text == "" && names != nil {
			return c, fmt.Errorf("the text of if or unless would be empty; give %s a value", names[0])
		}
	}
	return c, nil
}
