// Package seeded makes the property tests that import it repeatable. To try
// other cases, pass -rapid.seed=0 (a random seed) or a larger -rapid.checks.
package seeded

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// These are only defaults: the command line is parsed later.
func init() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "300", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}

// Check fails t with the smallest case it finds for which a property does not hold.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, property)
}
