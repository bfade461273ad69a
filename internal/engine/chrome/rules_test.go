package chrome

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// tryRules runs in the page script's scope, and returns what is wrong, a line each.
const tryRules = `
const roleFor = (el, form) => form.dataset.role ?? roleOf(el), idOrNone = el => el?.id ?? '';
const naming = (el, form) => nameOf(el, roleFor(el, form)), kind = el => inspectField({id: anyId(el)}).kind;
const ask = {
  NAME_SOURCES: naming, NAME_GUESSES: naming, FIELD_KINDS: kind, OTHER_KINDS: kind,
  ALIASES: (el, form) => aliasesOf(el, roleFor(el, form)).find(alias => alias === form.dataset.want),
  CAPTIONED_CHOICES: el => idOrNone(controlFor(el)),
  WHOLE_CHOICES: el => idOrNone(firstOf(WHOLE_CHOICES, el)),
  OPTION_NAMES: (node, form) => optionsNamed([{node, name: nameOf(node, 'option')}], form.dataset.want).length && form.dataset.want,
  UNFOLDERS: el => idOrNone(unfolderOf(el)),
  KEEPS_FOCUS: el => String(firstOf(KEEPS_FOCUS, el)),
};
document.querySelectorAll('[data-opened]').forEach(el => opened.add(el));
const faults = [];
for (const [name, table] of Object.entries(tables)) {
  for (const [row, rule] of Object.entries(table)) {
    const form = document.querySelector('[data-rule="' + name + '.' + row + '"]');
    if (!form) { faults.push(name + '.' + row + ' has no case'); continue; }
    form.scrollIntoView();
    const answer = () => ask[name](form.querySelector('.subject'), form), whole = answer();
    table[row] = () => '';
    if (whole !== form.dataset.want) faults.push(name + '.' + row + ' gives ' + JSON.stringify(whole));
    else if (answer() === whole) faults.push(name + '.' + row + ' changes nothing');
    table[row] = rule;
  }
}
return faults.join('\n');`

func TestEachRuleHasACaseThatFailsWithoutIt(t *testing.T) {
	site := httptest.NewServer(http.FileServer(http.Dir("../../../testdata")))
	defer site.Close()
	tab := openTab(t, site.Listener.Addr().String())
	tab.Listen()
	must(t, tab.Navigate(t.Context(), site.URL+"/rules.html"))
	_, err := tab.Settle(t.Context(), Settling{Navigation: time.Minute, Answer: time.Minute})
	must(t, err)

	source := bundle("script")
	var tables []string
	paths, err := fs.Glob(modules, "script/*.js")
	must(t, err)
	for _, path := range paths {
		module, err := modules.ReadFile(path)
		must(t, err)
		for _, match := range regexp.MustCompile(`\.Rules<.*\n(?:export )?const (\w+)`).FindAllSubmatch(module, -1) {
			tables = append(tables, string(match[1]))
		}
	}
	if len(tables) == 0 {
		t.Fatal("no table was found")
	}
	reply, err := cdp.Call(t.Context(), tab.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: "(() => {" + source + "const tables = {" + strings.Join(tables, ",") + "};" + tryRules + "})()"})
	must(t, err)
	if reply.ExceptionDetails != nil {
		t.Fatal(reply.ExceptionDetails)
	}
	var faults string
	if must(t, cdp.Decode(reply.Result.Value, &faults)); faults != "" {
		t.Error(faults)
	}
}
