//go:build widgets

package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
)

type (
	widgetSteps = []browser.Step
	widgetState = map[string]any
)

// widgetCase is one batch on a fresh page.
type widgetCase struct {
	name  string
	steps widgetSteps
	// fails is the error code of the last step, and says a part of the reply.
	fails, says string
	// holds is what the libraries must hold afterwards.
	holds widgetState
	// then is a second batch, which must succeed on the page as the first one left it.
	then      widgetSteps
	thenHolds widgetState
}

type widgetPage struct {
	name string
	// shows are parts of the first observation, without the refs.
	shows []string
	cases []widgetCase
}

func widgetType(name, text string) browser.Step {
	return browser.Step{Kind: "type", Name: name, Text: text}
}

func widgetSelect(name string, values ...string) browser.Step {
	return browser.Step{Kind: "select", Name: name, Values: values}
}

func widgetClick(name string) browser.Step { return browser.Step{Kind: "click", Name: name} }

func widgetCheck(name string, checked bool) browser.Step {
	return browser.Step{Kind: "check", Name: name, Checked: &checked}
}

func widgetDrag(name, to string) browser.Step { return browser.Step{Kind: "drag", Name: name, To: to} }

// widgetVain is a step that waits for what never comes, and so need not wait long.
func widgetVain(step browser.Step) widgetSteps {
	step.TimeoutMS = 1000
	return widgetSteps{step}
}

// widgetSingles are the cases that every dropdown library gets.
var widgetSingles = []widgetCase{
	{name: "choose again", steps: widgetSteps{widgetSelect("Country", "Nigeria"), widgetSelect("Country", "Zambia"), widgetSelect("Country", "Côte d'Ivoire")},
		holds: widgetState{"Country": "Côte d’Ivoire"}},
	{name: "no such option", steps: widgetVain(widgetSelect("Country", "Austr")), fails: "not_found", says: `"Austria"`, holds: widgetState{"Country": "Nigeria"},
		then: widgetSteps{widgetSelect("Country", "Austria")}, thenHolds: widgetState{"Country": "Austria"}},
	{name: "disabled option", steps: widgetSteps{widgetSelect("Country", "Peru")}, fails: "not_actionable", says: "disabled", holds: widgetState{"Country": "Nigeria"}},
	{name: "two for one", steps: widgetVain(widgetSelect("Country", "Austria", "France")), fails: "value_rejected"},
	{name: "by clicks", steps: widgetSteps{widgetClick("Country"), widgetClick("Niger")}, holds: widgetState{"Country": "Niger"}},
	{name: "already open", steps: widgetSteps{widgetClick("Country"), widgetSelect("Country", "Niger")}, holds: widgetState{"Country": "Niger"}},
}

// widgetSelects adds lists that take several values, have no search, ask a server, or undo a choice.
// colours is the order in which the library keeps its choices.
func widgetSelects(colours ...string) []widgetCase {
	return append([]widgetCase{
		{name: "choose", steps: widgetSteps{widgetSelect("Country", "Niger"), widgetSelect("Colours", "Red", "Dark red", "Blue"), widgetSelect("Size", "Large"), widgetSelect("City", "York")},
			holds: widgetState{"Country": "Niger", "Colours": colours, "Size": "Large", "City": "York"}},
		{name: "choice undone", steps: widgetVain(widgetSelect("Frozen", "Guinea")), fails: "value_rejected", holds: widgetState{"Frozen": "Guinea-Bissau"}},
	}, widgetSingles...)
}

var widgetMasks = []widgetCase{
	{name: "bare", steps: widgetSteps{widgetType("Phone", "4155550123"), widgetType("Price", "1234.5"), widgetType("Date", "09032031")},
		holds: widgetState{"Phone": "14155550123", "Price": 1234.5, "Date": "09.03.2031"}},
	{name: "formatted", steps: widgetSteps{widgetType("Phone", "(415) 555-0123"), widgetType("Price", "$1234.50"), widgetType("Date", "09.03.2031")},
		holds: widgetState{"Phone": "14155550123", "Price": 1234.5, "Date": "09.03.2031"}},
	{name: "cleared", steps: widgetSteps{widgetType("Phone", "")}, holds: widgetState{"Phone": "1"}},
	{name: "letters", steps: widgetSteps{widgetType("Phone", "call me")}, fails: "value_rejected"},
	{name: "too long", steps: widgetSteps{widgetType("Phone", "415555012399")}, fails: "value_rejected", says: "555-012"},
	{name: "too precise", steps: widgetSteps{widgetType("Price", "1.239")}, fails: "value_rejected"},
	{name: "no such date", steps: widgetSteps{widgetType("Date", "45.13.2031")}, fails: "value_rejected"},
}

const (
	widgetProse = "Dear Zoë,\n\n1. See (a) and [b] 🙂\nBye"
	widgetCode  = "function f(a) {\n  if (a[0]) {\n    return \"(\";\n  }\n}\n"
)

// widgetEditors types each text into each editor.
func widgetEditors(text string, names ...string) (cases []widgetCase) {
	var long []string
	for line := range 150 {
		long = append(long, fmt.Sprintf("line(%d);", line))
	}
	for _, name := range names {
		for _, each := range [][2]string{{"lines", text}, {"bracket", "("}, {"long", strings.Join(long, "\n")}, {"cleared", ""}} {
			cases = append(cases, widgetCase{name: name + " " + each[0], steps: widgetSteps{widgetType(name, each[1])}, says: "textbox " + name, holds: widgetState{name: each[1]}})
		}
	}
	return cases
}

var widgetSelectsShow = []string{`[combobox Country = "Nigeria"`, `Colours = "Dark red"`, `[combobox Size`, `[combobox City`}

var widgetPages = []widgetPage{
	{name: "react", shows: []string{`[textbox Name = "Old name"]`, `[checkbox Newsletter]`, `[combobox Plan = "Free"`, `[textbox Code from the app]`}, cases: []widgetCase{
		{name: "fill", steps: widgetSteps{widgetType("Name", "Zoë 山田 🙂"), widgetType("Shout", "hey"), widgetType("Quantity", "42"), widgetType("Born", "1990-02-28"),
			widgetType("Volume", "70"), widgetType("Notes", widgetProse), widgetCheck("Newsletter", true), widgetSelect("Plan", "Pro")},
			holds: widgetState{"Name": "Zoë 山田 🙂", "Shout": "HEY", "Quantity": 42, "Born": "1990-02-28", "Volume": "70", "Notes": widgetProse, "Newsletter": true, "Plan": "pro"}},
		{name: "codes", steps: widgetSteps{widgetType("Code from the text message", "112233"), widgetType("Code from the app", "445566")}, holds: widgetState{"boxes": "112233", "slots": "445566"}},
		{name: "code refused", steps: widgetSteps{widgetType("Code from the app", "12a456")}, fails: "value_rejected"},
		{name: "code too long", steps: widgetSteps{widgetType("Code from the text message", "1122334")}, fails: "value_rejected"},
		{name: "locked", steps: widgetSteps{widgetType("Locked", "other")}, fails: "value_rejected", says: `"fixed"`},
		{name: "truncated", steps: widgetSteps{widgetType("Short", "abcdefgh")}, fails: "value_rejected", says: `"abcde"`},
		{name: "clamped", steps: widgetSteps{widgetType("Quantity", "250")}, fails: "value_rejected", says: `"99"`},
		{name: "reset later", steps: widgetSteps{widgetType("Coupon", "X")}, fails: "value_rejected", holds: widgetState{"Coupon": ""}},
		{name: "stubborn box", steps: widgetSteps{widgetCheck("Stubborn", true)}, fails: "value_rejected"},
		{name: "choice undone", steps: widgetSteps{widgetSelect("Plan", "Gold")}, fails: "value_rejected", holds: widgetState{"Plan": "free"}},
	}},
	{name: "react-select", shows: widgetSelectsShow, cases: widgetSelects("Dark red", "Red", "Blue")},
	{name: "select2", shows: widgetSelectsShow, cases: widgetSelects("Red", "Dark red", "Blue")},
	{name: "choices", shows: widgetSelectsShow, cases: widgetSelects("Dark red", "Red", "Blue")},
	{name: "tom-select", shows: widgetSelectsShow, cases: append(widgetSelects("Dark red", "Red", "Blue"), widgetCase{
		name: "the replaced select", steps: widgetSteps{{Kind: "select", CSS: "#country", Values: []string{"Japan"}}}, holds: widgetState{"Country": "Japan"},
	})},
	{name: "mui", shows: append([]string{`[combobox Destination = "Nigeria"]`, `Tags = "Dark red"`, `[slider Volume = "30"]`, `Dark mode]`}, widgetSelectsShow...), cases: append(widgetSelects("Dark red", "Red", "Blue"), []widgetCase{
		{name: "autocomplete", steps: widgetSteps{widgetSelect("Destination", "Guinea"), widgetSelect("Tags", "Red", "Dark red", "Green")},
			holds: widgetState{"Destination": "Guinea", "Tags": []string{"Dark red", "Red", "Green"}}},
		{name: "autocomplete lacks it", steps: widgetVain(widgetSelect("Destination", "Atlantis")), fails: "not_found", holds: widgetState{"Destination": "Nigeria"}},
		{name: "toggles", steps: widgetSteps{widgetType("Volume", "75"), widgetCheck("Dark mode", true), widgetCheck("I agree", true), widgetSelect("Delivery", "Express")},
			holds: widgetState{"Volume": 75, "Dark mode": true, "I agree": true, "Delivery": "Express"}},
		{name: "between steps", steps: widgetSteps{widgetType("Volume", "72")}, fails: "value_rejected"},
		{name: "dialog", steps: widgetSteps{widgetClick("Rename"), widgetType("Title", "Apollo"), widgetSelect("Labels", "Green", "Blue"), widgetClick("Rename"), widgetCheck("I agree", true)},
			holds: widgetState{"saved": "Apollo", "Labels": []string{"Green", "Blue"}, "I agree": true}},
	}...)},
	{name: "radix", shows: []string{`[combobox Country = "Nigeria"]`}, cases: widgetSingles},
	{name: "shoelace", shows: []string{`[textbox Name = "Old name"]`, `[combobox Country = "Nigeria"`, `[checkbox I agree]`, `[switch Dark mode checked]`, `[button Save]`}, cases: []widgetCase{
		{name: "fill", steps: widgetSteps{widgetType("Name", "Ada"), widgetSelect("Country", "Niger"), widgetSelect("Colours", "Red", "Dark red", "Blue"), widgetSelect("Delivery", "Express"),
			widgetCheck("I agree", true), widgetCheck("Dark mode", false), widgetClick("Save")},
			holds: widgetState{"Name": "Ada", "Country": "Niger", "Colours": []string{"Red", "Dark_red", "Blue"}, "Delivery": "Express", "agree": true, "dark": false, "saves": 1}},
		{name: "no such option", steps: widgetVain(widgetSelect("Country", "Austr")), fails: "not_found", says: `"Austria"`, holds: widgetState{"Country": "Nigeria"}},
		{name: "disabled option", steps: widgetSteps{widgetSelect("Country", "Peru")}, fails: "not_actionable", says: "disabled", holds: widgetState{"Country": "Nigeria"}},
	}},
	{name: "imask", shows: []string{`[textbox Phone = "+1 (202) 555-0100"]`}, cases: append([]widgetCase{
		{name: "grouped", steps: widgetSteps{widgetType("Price", "1,234.50")}, holds: widgetState{"Price": 1234.5}},
		{name: "decimal comma", steps: widgetSteps{widgetType("Euros", "1234,5")}, holds: widgetState{"Euros": 1234.5}},
		{name: "point dropped", steps: widgetSteps{widgetType("Euros", "12.50")}, fails: "value_rejected", holds: widgetState{"Euros": 1250}},
	}, widgetMasks...)},
	{name: "inputmask", shows: []string{`[textbox Phone = "+1 (202) 555-0100"]`}, cases: append([]widgetCase{
		{name: "comma taken for the point", steps: widgetSteps{widgetType("Price", "1,234.50")}, fails: "value_rejected", says: `"$1.50"`, holds: widgetState{"Price": 1.5}},
	}, widgetMasks...)},
	{name: "rich-text", shows: []string{`[textbox Quill = "old one\nold two"]`, `[textbox TipTap = "old one\nold two"]`}, cases: widgetEditors(widgetProse, "Quill", "TipTap")},
	{name: "code", shows: []string{`[textbox CodeMirror 5 = "old one\nold two"]`, `[textbox CodeMirror 6 = "old one\nold two"]`, `[textbox Ace = "old one\nold two"]`}, cases: append(widgetEditors(widgetCode, "CodeMirror 5", "CodeMirror 6", "Ace"), []widgetCase{
		{name: "refused", steps: widgetSteps{widgetType("Locked", "old two")}, fails: "value_rejected", holds: widgetState{"Locked": "old one\nold two"}},
		{name: "not cleared", steps: widgetSteps{widgetType("Locked", "")}, fails: "value_rejected", holds: widgetState{"Locked": "old one\nold two"}},
	}...)},
	{name: "monaco", shows: []string{`[textbox Monaco = "old one\nold two"]`}, cases: widgetEditors(widgetCode, "Monaco")},
	{name: "pickers", shows: []string{`[slider Volume = "20.00"]`, `[slider Lowest price = "100.00"]`, `[textbox Arrival = "2031-03-09" readonly]`}, cases: []widgetCase{
		{name: "sliders", steps: widgetSteps{widgetType("Volume", "63"), widgetType("Lowest price", "2570"), widgetType("Highest price", "4000")}, holds: widgetState{"Volume": 63, "Price": []int{2570, 4000}}},
		{name: "out of range", steps: widgetSteps{widgetType("Volume", "150")}, fails: "value_rejected", holds: widgetState{"Volume": 20}},
		{name: "slider dragged", steps: widgetSteps{{Kind: "drag", Name: "Volume", DX: 319}}, holds: widgetState{"Volume": 70}},
		{name: "calendar", steps: widgetSteps{widgetClick("Arrival"), widgetSelect("Month", "May"), widgetClick("May 17, 2031")}, holds: widgetState{"Arrival": "2031-05-17"}},
		{name: "read-only", steps: widgetVain(widgetType("Arrival", "tomorrow")), fails: "not_actionable", says: "picker", holds: widgetState{"Arrival": "2031-03-09"}},
		{name: "picked date", steps: widgetSteps{widgetType("Arrival", "2031-05-17")}, holds: widgetState{"Arrival": "2031-05-17"}},
		// This library takes a typed date only on Enter or when the focus leaves.
		{name: "typed date", steps: widgetSteps{{Kind: "type", Name: "Departure", Text: "2031-06-01", Submit: true}}, holds: widgetState{"Departure": "2031-06-01"}},
		{name: "date too late", steps: widgetSteps{{Kind: "type", Name: "Departure", Text: "2032-06-01", Submit: true}}, says: "textbox Departure]", holds: widgetState{"Departure": ""}},
	}},
	{name: "sortable", shows: []string{"Apple", "Ant"}, cases: []widgetCase{
		{name: "down", steps: widgetSteps{widgetDrag("Apple", "Cherry"), widgetDrag("Ant", "Cat")}, holds: widgetState{"Native": "Banana Cherry Apple Damson", "Fallback": "Bee Cat Ant Dog"}},
		{name: "up", steps: widgetSteps{widgetDrag("Damson", "Apple"), widgetDrag("Dog", "Ant")}, holds: widgetState{"Native": "Damson Apple Banana Cherry", "Fallback": "Dog Ant Bee Cat"}},
		{name: "next", steps: widgetSteps{widgetDrag("Apple", "Banana"), widgetDrag("Cat", "Bee")}, holds: widgetState{"Native": "Banana Apple Cherry Damson", "Fallback": "Ant Cat Bee Dog"}},
		{name: "across", steps: widgetSteps{widgetDrag("Banana", "Elder")}, holds: widgetState{"Native": "Apple Cherry Damson"}},
	}},
	{name: "dnd-kit", shows: []string{"[button Apple]"}, cases: []widgetCase{
		{name: "after a distance", steps: widgetSteps{widgetDrag("Apple", "Cherry"), widgetDrag("Damson", "Banana")}, holds: widgetState{"Distance": "Damson Banana Cherry Apple"}},
		{name: "after a hold", steps: widgetSteps{widgetDrag("Ant", "Cat")}, holds: widgetState{"Hold": "Bee Cat Ant Dog"}},
	}},
	{name: "virtual", shows: []string{"Order 1 Open [button Delete]"}, cases: []widgetCase{
		{name: "far row", steps: widgetSteps{{Kind: "scroll", Text: "Order 170"}, {Kind: "click", Name: "Delete", Near: "Order 170"}, {Kind: "scroll", Text: "Order 17"}, {Kind: "click", Name: "Delete", Near: "Order 17"}},
			holds: widgetState{"deleted": []int{170, 17}}},
		{name: "no row named", steps: widgetSteps{widgetClick("Delete")}, fails: "ambiguous", holds: widgetState{"deleted": []int{}}},
		{name: "row not drawn", steps: widgetVain(browser.Step{Kind: "click", Name: "Delete", Near: "Order 100"}), fails: "not_found", holds: widgetState{"deleted": []int{}}},
		{name: "no such row", steps: widgetSteps{{Kind: "scroll", Text: "Order 301"}}, fails: "not_found"},
	}},
	{name: "bootstrap", shows: []string{"[button Actions]", "[button Invite]"}, cases: []widgetCase{
		{name: "modal then menu", steps: widgetSteps{widgetClick("Invite"), widgetType("Email", "a@b.test"), widgetClick("Invite"), widgetClick("Actions"), widgetClick("Archive")},
			holds: widgetState{"done": []string{"a@b.test", "Archive"}}},
		{name: "closed menu", steps: widgetVain(widgetClick("Archive")), fails: "not_actionable", says: "hidden", holds: widgetState{"done": []string{}}},
		{name: "disabled item", steps: append(widgetSteps{widgetClick("Actions")}, widgetVain(widgetClick("Publish"))...), fails: "not_actionable", says: "disabled", holds: widgetState{"done": []string{}}},
		{name: "behind the modal", steps: append(widgetSteps{widgetClick("Invite")}, widgetVain(widgetClick("Actions"))...), fails: "not_actionable", says: "covered"},
	}},
}

var widgetRef = regexp.MustCompile(`\[e\d+ `)

func TestWidgets(t *testing.T) {
	rig := widgetStart(t)
	for _, page := range widgetPages {
		t.Run(page.name, func(t *testing.T) {
			t.Run("first view", func(t *testing.T) {
				text := widgetRef.ReplaceAllString(rig.open(t, page.name).Text, "[")
				t.Log("view:\n" + text)
				for _, part := range page.shows {
					if !strings.Contains(text, part) {
						t.Errorf("the view lacks %s", part)
					}
				}
			})
			for _, c := range page.cases {
				t.Run(c.name, func(t *testing.T) {
					visit := rig.open(t, page.name)
					if reply := rig.run(t, "", c.fails, c.steps...); !strings.Contains(reply, c.says) {
						t.Errorf("the reply lacks %s", c.says)
					}
					visit.holds(t, c.holds)
					if c.then != nil {
						rig.run(t, "", "", c.then...)
						visit.holds(t, c.thenHolds)
					}
				})
			}
		})
	}
	t.Run("ref to a recycled row", func(t *testing.T) {
		visit := rig.open(t, "virtual")
		first := visit.Refs[slices.IndexFunc(visit.Refs, func(ref browser.Ref) bool { return ref.Name == "Delete" })]
		// Twenty rows on, the first row's elements show the twenty-first.
		reply := rig.run(t, visit.SnapshotID, "stale_ref", browser.Step{Kind: "scroll", DY: 800}, browser.Step{Kind: "click", Ref: first.Ref})
		if !strings.Contains(reply, "different row") {
			t.Error("the row was removed, not recycled")
		}
		visit.holds(t, widgetState{"deleted": []int{}})
	})
}
