package chrome

import (
	"context"
	"errors"
)

// Dropdown is the control that a target stands for, as something to choose from.
type Dropdown struct {
	Node Node `json:"id"`
	// Native means a native select, and Open a widget that shows its options already.
	Native bool `json:"native"`
	Open   bool `json:"open"`
	// InPlace means a group whose options are always shown, and Link that a click would leave the page.
	InPlace bool `json:"inPlace"`
	Link    bool `json:"link"`
	// Suggestions are those of a text field with a datalist; they are nil for any other control.
	Suggestions []Suggestion `json:"suggestions"`
}

// Suggestion is an option of a datalist.
type Suggestion struct {
	Value string `json:"value"`
	Label string `json:"label"`
}

// Dropdown inspects n before it is opened.
func (n Node) Dropdown(ctx context.Context) (dropdown Dropdown, err error) {
	err = n.call(ctx, "inspectChoice", nil, &dropdown)
	return dropdown, err
}

// NativeChoice is the labels that values name in a native select, or why they name none.
type NativeChoice struct {
	Picked []string `json:"picked"`
	// Missing is a value that names no option, or a disabled one; Several one that names more than one.
	Missing  *string  `json:"missing"`
	Disabled bool     `json:"disabled"`
	Several  string   `json:"several"`
	Options  []string `json:"options"`
	// Single means that several values were given to a list that takes one.
	Single bool `json:"single"`
}

// ChooseNative looks values up in a native select, and with commit chooses them.
func (n Node) ChooseNative(ctx context.Context, values []string, commit bool) (choice NativeChoice, err error) {
	err = n.call(ctx, "chooseNative", args{"values": values, "commit": commit}, &choice)
	return choice, err
}

// Chosen returns the labels that a native select holds; known is false when it has gone.
func (n Node) Chosen(ctx context.Context) (labels []string, known bool, err error) {
	if err = n.call(ctx, "nativeChoice", nil, &labels); errors.Is(err, ErrDocumentGone) {
		return nil, false, nil
	}
	return labels, labels != nil, err
}

// Option is what a look for one value in a custom dropdown found.
type Option struct {
	// Control is the dropdown as it is now: one that is named by its value is another node after a choice.
	Control Node `json:"control"`
	// Node is the option, if exactly one matches. Search is a field that filters the list, and Last its last option.
	Node   Node `json:"id"`
	Search Node `json:"search"`
	Last   Node `json:"last"`
	// Folded is an option that has unseen ones under it. In a Tree, unfolding one folds no other.
	Folded Node `json:"folded"`
	Tree   bool `json:"tree"`
	// Branch means that the option has others under it, Marked that the list shows it as the
	// present choice, and Stateless that it is a command or a button, which need leave no mark.
	Branch    bool `json:"branch"`
	Marked    bool `json:"marked"`
	Stateless bool `json:"stateless"`

	// Selected means that the value is chosen already, and then the list may no longer offer it.
	Selected bool `json:"selected"`

	Label    string   `json:"label"`
	Several  bool     `json:"several"`
	Disabled bool     `json:"disabled"`
	Open     bool     `json:"open"`
	Options  []string `json:"options"`
}

// FindOption looks for value among the options that the dropdown n shows.
func (n Node) FindOption(ctx context.Context, value string) (option Option, err error) {
	err = n.call(ctx, "findOption", args{"value": value}, &option)
	return option, err
}

// Unfolder returns what to click so that the option n shows those under it, or no node if it does already.
func (n Node) Unfolder(ctx context.Context) (unfolder Node, err error) {
	err = n.call(ctx, "findUnfolder", nil, &unfolder)
	return unfolder, err
}

// Showing is what a dropdown shows after a choice.
type Showing string

// What a dropdown may show. The zero value is nothing new.
const (
	ShowsLabel Showing = "label"
	// ShowsOption is another option, and ShowsOther new words that are none, as an abbreviation or a count is.
	ShowsOption Showing = "option"
	ShowsOther  Showing = "other"
	// ShowsNoMore means that the dropdown has gone.
	ShowsNoMore Showing = "gone"
)

// Shows tells what the dropdown n shows of a label. typed means that its search field may still hold what was typed.
func (n Node) Shows(ctx context.Context, label string, typed bool) (showing Showing, err error) {
	if err = n.call(ctx, "showsChoice", args{"label": label, "typed": typed}, &showing); errors.Is(err, ErrDocumentGone) {
		return ShowsNoMore, nil
	}
	return showing, err
}

// ListOpen tells whether the list of the dropdown n is a popup that is still open.
func (n Node) ListOpen(ctx context.Context) (open bool, err error) {
	if err = n.call(ctx, "isListOpen", nil, &open); errors.Is(err, ErrDocumentGone) {
		return false, nil
	}
	return open, err
}

// ReadyEscape focuses the open list of the dropdown n, if Escape would close only that.
func (n Node) ReadyEscape(ctx context.Context) (ready bool, err error) {
	err = n.call(ctx, "readyEscape", nil, &ready)
	return ready, err
}

// Blur takes the focus from whatever has it in n's document.
func (n Node) Blur(ctx context.Context) error {
	_, err := Node{world: n.world}.Leave(ctx, true)
	return err
}
