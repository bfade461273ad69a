package tools

import (
	"reflect"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
)

// commandOf takes arguments with | between them.
func commandOf(arguments string) Command {
	words, quoted, dashes := strings.Cut(arguments, "|--|")
	c := Command{Words: strings.Split(words, "|")}
	if dashes {
		c.Quoted = strings.Split(quoted, "|")
	}
	return c
}

func TestArgumentsAreTheStepOfTheirLine(t *testing.T) {
	batch, _ := Find(Core(), "browser_batch")
	for arguments, source := range map[string]string{
		"click|Add to cart|near=Green tea": `click 'Add to cart' near='Green tea'`,
		"click|Add|to|cart":                `click Add to cart`,
		"click|e12":                        `click e12`,
		"click|--|e12":                     `click 'e12'`,
		"type|First name|Ada|submit":       `type 'First name' Ada submit`,
		"type|Note|":                       `type Note ''`,
		"type|Note|--|secret=shop":         `type Note 'secret=shop'`,
		"type|Note|submit=true|--|submit":  `type Note 'submit' submit`,
		"type|Note|text='a'\n\"b\" c=d":    `type Note "'a'\n\"b\" c=d"`,
		"select|Size|M|Extra large":        `select Size M 'Extra large'`,
		"navigate|shop.test/?a=b":          `navigate shop.test/?a=b`,
		"scroll|dy=-500":                   `scroll dy=-500`,
	} {
		tool, given, failure := commandOf(arguments).Call(Core())
		if failure != nil {
			t.Errorf("%q: %v", arguments, failure)
			continue
		}
		got, err := tool.decode(given)
		want, lineErr := batch.decode([]byte(`{"do":` + asJSON(source) + "}"))
		if err != nil || lineErr != nil || !reflect.DeepEqual(got.(browser.ActRequest).Step, want.(browser.BatchRequest).Steps[0]) {
			t.Errorf("%q gives %+v (%v), and its line %+v (%v)", arguments, got, err, want, lineErr)
		}
	}
}

func TestCommandsReachEveryTool(t *testing.T) {
	for arguments, want := range map[string]string{
		"tabs":                           `browser_tabs {}`,
		"browser_open|shop.test|as=ada":  `browser_open {"as":"ada","url":"shop.test"}`,
		"open|urls=a.test|urls=b.test":   `browser_open {"urls":["a.test","b.test"]}`,
		"extract|links":                  `browser_extract {"format":"links"}`,
		"screenshot|full_page":           `browser_screenshot {"full_page":true}`,
		"back|tab_id=t2":                 `browser_act {"kind":"back","tab_id":"t2"}`,
		"tab_id=t2":                      `browser_batch {"do":"","tab_id":"t2"}`,
		"tab":                            "it must start with a kind, such as tabs",
		"tabs|all":                       "tabs has no place for a word",
		"click|Buy|kind=hover":           "kind is given twice",
		"type|First|name|Ada":            "quote the name and the text",
		"click|Add|near=Green|tea":       "put the fields last",
		"type|Password|hunter=two words": "hunter= is no field",
	} {
		tool, given, failure := commandOf(arguments).Call(Core())
		got := tool.Name + " " + string(given)
		if failure != nil {
			got = failure.Message
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%q gives %s, want %s", arguments, got, want)
		}
	}
}
