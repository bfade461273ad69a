package policy

import "testing"

func TestLooksSecret(t *testing.T) {
	for _, c := range []struct {
		name, value string
		want        bool
	}{
		{"API key", "x", true},
		{"X-Auth-Token", "x", true},
		{"a#password", "x", true},
		{"next", "https://a.test/?token=1", true},
		{"country code", "x", false},
		{"title", "Salt & pepper #2", false},
		{"password", "", false},
	} {
		if got := LooksSecret(c.name, c.value); got != c.want {
			t.Errorf("%q = %q: got %v", c.name, c.value, got)
		}
	}
}
