package chrome

import (
	"context"
	"errors"
)

// FieldKind is how a field takes its value.
type FieldKind string

// The kinds of field.
const (
	// LineField is an input of one line, and EditorField a textarea or an editable region.
	LineField   FieldKind = "line"
	EditorField FieldKind = "editor"
	// BoxesField is the first of a row of one-character boxes.
	BoxesField FieldKind = "boxes"
	// ValueField is a native date, time, colour or range.
	ValueField FieldKind = "value"
	// StepperField is an ARIA slider or spinbutton, which only arrow keys move.
	StepperField FieldKind = "stepper"
	// SegmentsField is a date or a time that is entered part by part.
	SegmentsField FieldKind = "segments"
	// PickerField is a button that may open a calendar.
	PickerField FieldKind = "picker"
	// CellField is a cell of a grid, which may open an editor.
	CellField FieldKind = "cell"
	// KeysField takes keys and holds no text of its own, as a terminal or a canvas does.
	KeysField FieldKind = "keys"
)

// Field is the field that a target stands for. Kind is empty when there is none.
type Field struct {
	Node     Node      `json:"id"`
	Kind     FieldKind `json:"kind"`
	Type     string    `json:"type"`
	Secret   bool      `json:"secret"`
	ReadOnly bool      `json:"readOnly"`
	Empty    bool      `json:"empty"`
	// Value is what it holds, which may be secret, and Long means that this is more than a screen.
	Value string `json:"value"`
	Long  bool   `json:"long"`
	// Placeholder may tell how a date is to be written.
	Placeholder string `json:"placeholder"`
	// Popup means that it opens a list or a picker when it is focused or clicked.
	Popup bool `json:"popup"`
	// StartsRange means that it is the first of the two fields of a range, and that the other is empty.
	StartsRange bool `json:"startsRange"`
	// Helper means an unseen field that catches the keys for something which draws its own text.
	Helper bool `json:"helper"`
	// Pressable means a button or the like, which a typed space would press.
	Pressable bool `json:"pressable"`
	// Code means an editor of code, which indents, pairs and completes what comes as keys.
	Code     bool      `json:"code"`
	Segments []Segment `json:"segments"`
	// Min and Max are the range of a StepperField, where it tells one.
	Min *float64 `json:"min"`
	Max *float64 `json:"max"`
}

// Field inspects n as something to type into.
func (n Node) Field(ctx context.Context) (field Field, err error) {
	err = n.call(ctx, "inspectField", nil, &field)
	return field, err
}

// FocusedField returns what has the keyboard, in whichever frame. Unless that takes text, it is a KeysField.
func (t *Tab) FocusedField(ctx context.Context) (Field, error) {
	return onMain(ctx, t, func(w *world) (Field, error) {
		for {
			var field Field
			err := w.call(ctx, "inspectFocus", nil, &field)
			if err != nil || field.Kind != "" {
				return field, err
			}
			if w, err = w.child(ctx, field.Node.id); err != nil {
				return field, err
			}
		}
	})
}

// Segment is a part of a SegmentsField.
type Segment struct {
	Node Node `json:"id"`
	// Unit is year, month, day, hour, minute, second or period (AM or PM), if it is known.
	Unit string `json:"unit"`
	// Text is what it shows, and Number what that stands for, if anything.
	Text   string `json:"text"`
	Number string `json:"number"`
	// AimedAt means that it is the target itself.
	AimedAt bool `json:"aimedAt"`
}

// Focus gives the segment the keyboard, so that what is typed replaces it.
func (s Segment) Focus(ctx context.Context) error {
	return s.Node.call(ctx, "focusSegment", nil, nil)
}

// BeginEntry notes what stands around n, for ReadBack and ReadCell to compare with.
func (n Node) BeginEntry(ctx context.Context) error { return n.call(ctx, "beginEntry", nil, nil) }

// TakeCaret gives a field the keyboard with its caret and selection as they were, or else at its end.
func (n Node) TakeCaret(ctx context.Context) (focused bool, err error) {
	err = n.call(ctx, "takeCaret", nil, &focused)
	return focused, err
}

// Leave takes the keyboard from the field n, and tells whether it did. Unless always
// is set, a field keeps it if leaving would close its suggestions or call the entry off.
func (n Node) Leave(ctx context.Context, always bool) (left bool, err error) {
	err = n.call(ctx, "leaveField", args{"always": always}, &left)
	return left, err
}

// Return gives the keyboard back to the field that was last left in n's document, unless another has it.
func (n Node) Return(ctx context.Context) error { return n.call(ctx, "returnToField", nil, nil) }

// ReadCell returns what a CellField shows, or nil while its editor is open.
func (n Node) ReadCell(ctx context.Context) (text *string, err error) {
	err = n.call(ctx, "readCell", nil, &text)
	return text, err
}

// Words is the result of a search for words to select.
type Words struct {
	// Count is how often they stand there, and Found whether one of those places is the one meant.
	Count int  `json:"count"`
	Found bool `json:"found"`
	// Ends, from the node's top left corner, are set when only the pointer can select them.
	Ends []Point `json:"ends"`
}

// SelectWords looks for text in n, and with commit selects it. nth picks among several places.
func (n Node) SelectWords(ctx context.Context, text string, nth int, commit bool) (words Words, err error) {
	err = n.call(ctx, "selectWords", args{"text": text, "nth": nth, "commit": commit}, &words)
	return words, err
}

// Focus gives n the keyboard, and tells whether it took it. With guard, text
// that would land in another field is withheld until ReadBack is done.
func (n Node) Focus(ctx context.Context, guard bool) (focused bool, err error) {
	err = n.call(ctx, "takeFocus", args{"guard": guard}, &focused)
	return focused, err
}

// SelectNextBox readies the box that lies some places after n in a row of one-character boxes.
func (n Node) SelectNextBox(ctx context.Context, places int) error {
	return n.call(ctx, "selectBox", args{"places": places}, nil)
}

// SetValue sets a ValueField, and tells whether the browser took the value.
func (n Node) SetValue(ctx context.Context, text string) (taken bool, err error) {
	err = n.call(ctx, "setValue", args{"text": text}, &taken)
	return taken, err
}

// Paste offers text to an editor, and tells whether it took it. literal keeps a rich one from reading it as Markdown.
func (n Node) Paste(ctx context.Context, text string, literal bool) (taken bool, err error) {
	err = n.call(ctx, "pasteText", args{"text": text, "literal": literal}, &taken)
	return taken, err
}

// Content is what a field holds. It may be secret.
type Content struct {
	Gone  bool   `json:"gone"`
	Value string `json:"value"`
	// Parts is the value of the field joined to those of the short boxes after it.
	Parts string `json:"parts"`
	// Drawn means that Value is what an editor has drawn, which of a long text is only the part in sight.
	Drawn bool `json:"drawn"`
	// Shown means that the field can be seen.
	Shown bool `json:"shown"`
	// Echoed means that the page has put the typed text beside the field, as a tag or a terminal's echo.
	Echoed bool `json:"echoed"`
	// Strayed means that the focus left, and some text was withheld.
	Strayed bool `json:"strayed"`
}

// ReadBack returns the field's content after text was typed. done ends the guard that Focus set.
func (n Node) ReadBack(ctx context.Context, text string, done bool) (content Content, err error) {
	if err = n.call(ctx, "readBack", args{"text": text, "done": done}, &content); errors.Is(err, ErrDocumentGone) {
		return Content{Gone: true}, nil
	}
	return content, err
}
