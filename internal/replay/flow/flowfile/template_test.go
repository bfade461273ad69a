package flowfile

import (
	"testing"

	"pgregory.net/rapid"
)

func TestValuesAreEscapedAsTheirPlaceNeeds(t *testing.T) {
	for _, c := range []struct {
		template, value, want string
		fit                   place
	}{
		{"Dear ${v},", "${v}", "Dear ${v},", inText},
		{"$${v} $$${v} $5 $$", "1", "${v} $1 $5 $$", inText},
		{"${v}/a", "https://a.test/b", "https://a.test/b/a", inURL},
		{"https://a.test/${v}?q=${v}#${v}", "a/b c&d#", "https://a.test/a%2Fb%20c%26d%23?q=a%2Fb%20c%26d%23#a%2Fb%20c%26d%23", inURL},
		{"https://a.test/${v:raw}", "a/b", "https://a.test/a/b", inURL},
		{"https://${v}.a.test/", "shop", "https://shop.a.test/", inURL},
		{"https://${v}.a.test/", "b.test/", "", inURL},
		{"https://a.test/x/${v}/y", "..", "", inURL},
		{`[title="${v}"]`, `a"] b`, `[title="a\22 \5d \20 b"]`, inCSS},
		{"${v", "", "", inText},
	} {
		if got, err := expand(c.template, map[string]string{"v": c.value}, c.fit); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s with %q: got %q, %v; want %q", c.template, c.value, got, err, c.want)
		}
	}
}

func TestValuesAreFoundWhereTheyStandAlone(t *testing.T) {
	vars := Templater{Values: map[string]string{"title": "First post", "word": "post", "n": "1", "repo": "u/demo", "base": "http://b.test:81"}}
	for text, want := range map[string]string{
		"First post":              "${title}",
		"Edit First post, a post": "Edit ${title}, a ${word}",
		"poster 1":                "poster 1",
		"1":                       "${n}",
		"${x} $post":              "$${x} $$${word}",
	} {
		if got := vars.Text(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	for address, want := range map[string]string{
		"http://127.0.0.1:8001/1/v1?page=1&q=First+post": "http://127.0.0.1:8001/${n}/v1?page=${n}&q=${title}",
		"https://post.test/First%20post?post=2":          "https://post.test/${title}?post=2",
		"https://a.test/u/demo/issues?r=u%2Fdemo":        "https://a.test/${repo:raw}/issues?r=${repo}",
		"http://b.test:81/a":                             "${base}/a",
		"http://b.test:8100/a":                           "http://b.test:8100/a",
	} {
		if got := vars.URL(address); got != want {
			t.Errorf("%q: got %q, want %q", address, got, want)
		}
	}
}

func TestAnyTextSurvivesItsFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		awkward := rapid.StringOf(rapid.RuneFrom([]rune("${}ab #:-'\"\n\t\\é~1")))
		text, value := awkward.Draw(t, "text"), awkward.Draw(t, "value")
		values := map[string]string{"v": value}
		step := Step{Args: map[string][]string{"kind": {"type"}, "name": {"A"}, "text": {Templater{Values: values}.Text(text + value)}}}
		f, err := Parse("f", Encode(&Flow{Vars: []Var{{Name: "v", Default: &value}}, Steps: []Step{step, step}}))
		if err != nil {
			t.Fatal(err)
		}
		defaults, _ := f.Values(nil)
		if bound, err := f.Steps[0].Bind(defaults); err != nil || bound.Step.Text != text+value {
			t.Fatalf("got %q, %v", bound.Step.Text, err)
		}
	})
}
