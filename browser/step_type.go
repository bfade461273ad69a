package browser

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

func init() { handlers["type"] = handler{check: checkTyping, run: (*attempt).typeText} }

// typingLimit bounds all the keys of one step together.
const typingLimit = 20 * time.Second

func checkTyping(s Step) error {
	switch {
	case !s.hasTarget() && !s.Insert:
		return fail(code.InvalidParams, "type needs a target (ref, or name, or css), whose content it replaces; or insert:true, to add text at the caret")
	case s.Insert && s.Secret != "":
		return fail(code.InvalidParams, "a secret replaces what its field holds, so it cannot be inserted; name the field")
	}
	return checkType(s)
}

// entry is a text on its way into a field.
type entry struct {
	chrome.Field
	text string
	// at is a point on the field, for one that takes the keyboard only from a click.
	at chrome.Point
}

func (a *attempt) typeText(ctx context.Context) error {
	// Until the field is known, the text may be a password.
	a.told.Concealed = a.step.Text != ""
	var secret SecretName
	var err error
	if a.step.Secret != "" {
		if secret, err = a.namedSecret(); err != nil {
			return err
		}
	}
	e := entry{text: strings.ReplaceAll(a.step.Text, "\r\n", "\n")}
	if err := a.reachField(ctx, &e); errors.Is(err, errNativeList) {
		return a.chooseTyped(ctx)
	} else if err != nil {
		return err
	}
	if a.told.Concealed = e.Secret && e.text != ""; e.Secret {
		a.secrets.Add(e.text)
	}
	if a.step.Secret != "" {
		if e.Type == "" {
			return fail(code.NotActionable, "%s is no text field, so it cannot take a secret; click it, then type into the field that opens", a.label(a.step))
		}
		if e.text, err = a.secretFor(ctx, secret, e.Field); err != nil {
			return err
		}
		e.Secret = true
	}
	if e.Kind != chrome.EditorField && e.Kind != chrome.KeysField && strings.ContainsAny(e.text, "\r\n\t") {
		return fail(code.InvalidParams, "this field holds one line, so text can have no line break or tab; to press Enter after it, set submit")
	}
	switch {
	case e.Kind == chrome.KeysField:
		return a.typeIntoKeyTarget(ctx, e)
	case e.Kind == chrome.CellField:
		return a.fillCell(ctx, e)
	case e.Kind == chrome.SegmentsField:
		return a.fillSegments(ctx, e)
	case e.Kind == chrome.PickerField:
		return a.pickDates(ctx, e)
	case a.step.Insert || a.word != nil:
		return a.insert(ctx, e)
	case e.Kind == chrome.LineField && !e.Secret && datesIn(e.text) != nil:
		return a.typeDates(ctx, e)
	}
	return a.fillAndFinish(ctx, e)
}

var errNativeList = errors.New("the target is a native list")

// chooseTyped takes the step's text for an option of a native list, as the list does when a person types into it.
func (a *attempt) chooseTyped(ctx context.Context) error {
	a.told.Concealed, a.step.Values = false, []string{a.step.Text}
	defer func() { a.step.Values = nil }()
	return a.choose(ctx)
}

func (a *attempt) fillAndFinish(ctx context.Context, e entry) error {
	if err := a.fill(ctx, e); err != nil {
		return err
	}
	return a.finishEntry(ctx, e)
}

// reachField waits until the step's target can take text, and says in e what kind of field it is.
func (a *attempt) reachField(ctx context.Context, e *entry) (err error) {
	if !a.step.hasTarget() {
		ctx, cancel := a.ask(ctx)
		defer cancel()
		if e.Field, err = a.tab.FocusedField(ctx); err != nil {
			return err
		} else if e.Pressable {
			return fail(code.NotActionable, "a button or a link has the keyboard, so nothing was typed; see what the page shows, and name the field")
		}
		return e.Node.BeginEntry(ctx)
	}
	return a.reach(ctx, a.step, forType, func(ctx context.Context, node chrome.Node) error { return a.beginEntry(ctx, e, node) })
}

// beginEntry is one try of reachField.
func (a *attempt) beginEntry(ctx context.Context, e *entry, node chrome.Node) (err error) {
	if err := checkNotStale(ctx, node); err != nil {
		return err
	}
	if e.Field, err = node.Field(ctx); err != nil {
		return err
	}
	if e.ReadOnly && e.Kind == chrome.LineField && datesIn(e.text) != nil {
		e.Kind, e.ReadOnly = chrome.PickerField, false
	}
	if e.Kind == "" && a.step.Secret == "" && !a.step.Submit && !a.step.Insert {
		if list, err := node.Dropdown(ctx); err == nil && list.Native {
			return errNativeList
		}
	}
	var spot chrome.Spot
	switch {
	case e.Kind == "":
		return &chrome.Obstacle{Why: "not a field that takes text; use select or click, or target the field itself"}
	case e.Type == "" && e.Kind != chrome.SegmentsField && e.Kind != chrome.PickerField:
		spot, err = a.aim(ctx, node, chrome.Aiming{})
	default:
		spot, err = e.Node.Aim(ctx, chrome.Aiming{Loose: true})
	}
	if e.at = spot.Screen; err != nil {
		return err
	} else if e.ReadOnly {
		return &chrome.Obstacle{Why: "read-only; a click may open its picker, and a date such as 2031-03-09 is picked by this step"}
	}
	return e.Node.BeginEntry(ctx)
}

// fill replaces what a field holds, and sees that it took the text.
func (a *attempt) fill(ctx context.Context, e entry) error {
	if e.Kind == chrome.StepperField {
		if err := a.checkRange(e.Field, e.text); err != nil {
			return err
		}
	}
	// What is read at once stands in when the page moves on by itself, as after a code's last digit.
	var atOnce chrome.Content
	sent := false
	_, err := a.send(ctx, sending{target: e.Node, limit: typingLimit, quick: true}, func(ctx context.Context) (err error) {
		if err = a.enterText(ctx, e.Field, e.at, e.text); err != nil {
			return err
		}
		sent = true
		readCtx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		atOnce, _ = e.Node.ReadBack(readCtx, e.text, true)
		return nil
	})
	if e.Long && a.dispatched {
		a.note("hint", "more than a screen of text was replaced; if that was not meant, press ControlOrMeta+z (twice in some editors), then type with insert:true")
	}
	if errors.Is(err, errInterrupted) && (!sent || a.step.Submit) {
		return fail(code.ValueRejected, "the page interrupted the typing with a dialog or another tab; see what the field holds")
	} else if err != nil {
		return a.unread(err)
	}
	switch content, err := a.readBack(ctx, e); {
	case err != nil:
		return err
	case content.Gone && !sent:
		return fail(code.ValueRejected, "the page moved on before all of the text was typed")
	case content.Gone && (holds(e.Field, atOnce, e.text) || content.Echoed):
		return errInterrupted
	case content.Gone:
		return a.unread(errInterrupted)
	case holds(e.Field, content, e.text) || (content.Echoed && !atOnce.Strayed && strings.Contains(e.text, content.Value) && e.Kind != chrome.BoxesField):
		return nil
	case e.Helper && e.Value == "" && content.Value == "":
		a.noteUnread()
		return nil
	default:
		return a.rejected(e, content, atOnce.Strayed)
	}
}

func (a *attempt) readBack(ctx context.Context, e entry) (chrome.Content, error) {
	return asked(ctx, a, func(ctx context.Context) (chrome.Content, error) { return e.Node.ReadBack(ctx, e.text, true) })
}

func (a *attempt) noteUnread() {
	a.note("unverified", "%s got the keys, but shows no text that could be read back; a screenshot shows what it drew", a.label(a.step))
}

// rejected says what a field holds in place of the text, and what it has lost.
func (a *attempt) rejected(e entry, content chrome.Content, strayed bool) error {
	got, lost := a.quote(content.Value), ""
	if e.Secret {
		got = "something else"
	} else if e.Value != "" && e.Value != content.Value {
		lost = "; before, it held " + a.quote(e.Value)
	}
	if strayed {
		return fail(code.ValueRejected, "the page took the focus away, so the rest of the text was withheld; %s holds %s%s", a.label(a.step), got, lost)
	}
	return fail(code.ValueRejected, "%s holds %s, not the text as given; the page changed or refused it%s", a.label(a.step), got, lost)
}

// insert types at a field's caret, or over the words that are the target.
func (a *attempt) insert(ctx context.Context, e entry) error {
	if e.Kind == chrome.ValueField || e.Kind == chrome.StepperField {
		return fail(code.NotActionable, "%s has no caret; type its whole value, without insert", a.label(a.step))
	}
	if a.word != nil {
		if err := a.selectWordsIn(ctx, e.Node, a.step.Name); err != nil {
			return err
		}
	}
	out, err := a.send(ctx, sending{target: e.Node, limit: typingLimit, quick: true}, func(ctx context.Context) error {
		if focused, err := e.Node.TakeCaret(ctx); err != nil {
			return err
		} else if !focused {
			return fail(code.ValueRejected, "%s would not take the keyboard, so nothing was typed", a.label(a.step))
		}
		if e.text == "" {
			return a.tab.Press(ctx, chrome.MustChord("Delete"))
		}
		return a.enterAtCaret(ctx, e.Field, e.text)
	})
	if err != nil {
		return a.unread(err)
	}
	switch content, err := a.readBack(ctx, e); {
	case err != nil:
		return err
	case content.Echoed || (strings.Contains(fold.Letters(content.Value), fold.Letters(e.text)) && (out.Changed || content.Value != e.Value)):
	case content.Gone || content.Drawn && out.Changed:
		a.noteUnread()
	default:
		return a.rejected(e, content, false)
	}
	if a.step.Submit {
		return a.submit(ctx, e.Node)
	}
	// More is often inserted next, so a field is left only if it holds one line.
	if a.tab.typedInto = e.Node; e.Kind != chrome.LineField {
		return nil
	}
	_, err = a.leave(ctx, e.Node)
	return err
}
