package main

import "testing"

func TestOnlyACleanTaggedCommitGetsTheTagsVersion(t *testing.T) {
	for described, want := range map[string]string{
		"v1.2.3-0-gabc1234":       "v1.2.3",
		"v1.2.3-rc.1-0-gabc1234":  "v1.2.3-rc.1",
		"v1.2.3-0-gabc1234-dirty": "2.0.0-dev.gabc1234-dirty",
		"v1.2.3-10-gabc1234":      "2.0.0-dev.gabc1234",
		"0123456":                 "2.0.0-dev.g0123456",
		"":                        "2.0.0-dev",
	} {
		if got := versionOf(described, "2.0.0"); got != want {
			t.Errorf("%q: got %s, want %s", described, got, want)
		}
	}
}
