package extract

import (
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

func isToken(key, value string) bool { return strings.Contains(key, "token") || value == "random" }

func scrub(text string) string {
	return strings.NewReplacer("hunter2", "•••", "4111", "•••").Replace(text)
}

func TestRedactJSON(t *testing.T) {
	for text, want := range map[string]string{
		` {"z":1.50, "a":[true,null,"x"]} `:           `{"z":1.50,"a":[true,null,"x"]}`,
		`{"token":{"a":["b",2]},"v":"random"}`:        `{"token":{"a":["…","…"]},"v":"…"}`,
		`[{"hunter2":"hunter\u0032","card":4111},{}]`: `[{"•••":"•••","card":"…"},{}]`,
		`{a: 1}`: "",
		`"text"`: "",
	} {
		if got, ok := RedactJSON(text, scrub, isToken); got != want || ok != (want != "") {
			t.Errorf("%s: %s", text, got)
		}
	}
}

func TestWholeHidesWhatLooksSecret(t *testing.T) {
	same := func(text string) string { return text }
	var secrets policy.Secrets
	secrets.Add("hunter2")
	doc, err := Parse(`<body data-token="a"><p data-id="7" data-x="random" data-props='{"token":"b"}'>hun<b>ter2</b></p><p><b>kept</b></p><meta itemprop="token" content="c">`, &secrets, same, same)
	if err != nil {
		t.Fatal(err)
	}
	const want = `<body data-token="…"><p data-id="7" data-x="…" data-props="{&#34;token&#34;:&#34;…&#34;}">•••<b></b></p><p><b>kept</b></p><meta itemprop="token" content="…"/></body>`
	if got := doc.Whole(isToken); !strings.Contains(got, want) {
		t.Error(got)
	}
}
