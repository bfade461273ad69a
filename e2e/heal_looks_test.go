package e2e

import (
	"context"
	"encoding/json"
	"flag"
	"os"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/heal"
)

var healLooks = flag.String("heal.looks", "", "append what each fingerprint was matched against to this file, for the corpus of internal/replay/heal")

// healLook is one fingerprint and the elements that a page offered for it.
type healLook struct {
	Name   string           `json:"name"`
	Target heal.Fingerprint `json:"target"`
	// Value is that of a var, wherever it stands in the target.
	Value    string            `json:"value,omitempty"`
	Elements []browser.Element `json:"elements"`
}

// healPicker is the fingerprint's Picker. With -heal.looks, it also writes down the look that decided.
func healPicker(t *testing.T, seen healLook) browser.Picker {
	picker := heal.Finder{}.Picker(seen.Target)
	if *healLooks == "" {
		return picker
	}
	return func(ctx context.Context, look browser.Look) (browser.Choice, error) {
		list := look.Elements
		look.Elements = func(like browser.Element) (_ []browser.Element, err error) {
			seen.Elements, err = list(like)
			return seen.Elements, err
		}
		choice, err := picker(ctx, look)
		if err == nil && (look.Last || (len(choice.Matches) == 1 && !choice.Healed)) {
			file := must(os.OpenFile(*healLooks, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)).in(t)
			defer file.Close()
			check(t, json.NewEncoder(file).Encode(seen))
		}
		return choice, err
	}
}
