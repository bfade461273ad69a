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
)

// Field is the field that a target stands for. Kind is empty when there is none.
type Field struct {
	Node     Node      `json:"-"`
	ID       int64     `json:"id"`
	Kind     FieldKind `json:"kind"`
	Type     string    `json:"type"`
	Secret   bool      `json:"secret"`
	ReadOnly bool      `json:"readOnly"`
	Empty    bool      `json:"empty"`
	// Min and Max are the range of a StepperField, where it tells one.
	Min *float64 `json:"min"`
	Max *float64 `json:"max"`
}

// Field inspects n as something to type into.
func (n Node) Field(ctx context.Context) (field Field, err error) {
	err = n.call(ctx, "inspectField", nil, &field)
	field.Node = n.sibling(field.ID)
	return field, err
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

// Paste gives text to an editor that draws its own, and tells whether n is one that took it.
func (n Node) Paste(ctx context.Context, text string) (taken bool, err error) {
	err = n.call(ctx, "pasteText", args{"text": text}, &taken)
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
	// Strayed means that the focus left, and some text was withheld.
	Strayed bool `json:"strayed"`
}

// ReadBack returns the field's content. done ends the guard that Focus set.
func (n Node) ReadBack(ctx context.Context, done bool) (content Content, err error) {
	if err = n.call(ctx, "readBack", args{"done": done}, &content); errors.Is(err, ErrDocumentGone) {
		return Content{Gone: true}, nil
	}
	return content, err
}

// Check is the checkbox, radio or switch that a target stands for.
type Check struct {
	Node Node  `json:"-"`
	ID   int64 `json:"id"`
	// State is "true", "false" or "mixed"; it is empty when there is no such control.
	State string `json:"state"`
	Radio bool   `json:"radio"`
}

// Check inspects n as something to tick.
func (n Node) Check(ctx context.Context) (check Check, err error) {
	err = n.call(ctx, "inspectCheck", nil, &check)
	check.Node = n.sibling(check.ID)
	return check, err
}
