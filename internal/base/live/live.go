// Package live declares what a person who watches a running browser sees of it, and what they can send to it.
package live

import "context"

// Screen is a running browser. Its methods are safe for concurrent use, and wait for no call.
// To look at the tab "" is to look at the one that a person has, or else at the one that the agent is in.
type Screen interface {
	// Scene tells how things stand.
	Scene(tabID string) Scene
	// Camera returns a way to a tab's pictures, which are made only until it is closed.
	Camera() Camera
	// TakeOver gives a tab to the person until ctx ends or it closes. held is called once they have it, after the step in hand.
	TakeOver(ctx context.Context, tabID string, held func()) error
	// Send passes a person's input to a tab that they have.
	Send(ctx context.Context, tabID string, inputs []Input) error
}

type askerKey struct{}

// WithAsker marks the context of a question with the browser that asks, since several may share one list of questions.
func WithAsker(ctx context.Context, asker Screen) context.Context {
	return context.WithValue(ctx, askerKey{}, asker)
}

// Asker returns that browser, or nil.
func Asker(ctx context.Context) Screen {
	asker, _ := ctx.Value(askerKey{}).(Screen)
	return asker
}

// Camera is for one goroutine.
type Camera interface {
	// Look turns to a tab. The picture is its latest: nil before the first, and the same until there is another.
	Look(tabID string) (Scene, *Picture)
	// Capture has a picture of that tab made now, or returns nil.
	Capture(ctx context.Context) *Picture
	Close()
}

// Picture is a tab's screen. Its pixels are not redacted.
type Picture struct {
	PNG []byte `json:"png"`
}

// Scene is a browser's state beside its pictures. Its texts are redacted as replies are, and untrusted.
type Scene struct {
	Tabs []Tab `json:"tabs"`
	// Tab is the one in view, if any is open.
	Tab    *Tab    `json:"tab"`
	Dialog *Dialog `json:"dialog"`
	// Problems say why its page could not be reached, and what was stopped of what a person has sent in it.
	Problems []string `json:"problems"`
	// Steps are the latest, oldest first.
	Steps []Step `json:"steps"`
}

// Tab is an open tab.
type Tab struct {
	ID  string `json:"id"`
	URL string `json:"url"`
	// Lent means that a person has it, and Asked that an ask step gave it to them.
	Lent  bool `json:"lent"`
	Asked bool `json:"asked"`
	// Popup means that a page opened it.
	Popup bool `json:"popup"`
}

// Dialog waits for an answer. Its Type is alert, confirm, prompt, beforeunload or Login.
type Dialog struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Default string `json:"default"`
}

// Login is the Type of an HTTP login, whose Message is the origin that asks.
const Login = "login"

// Step is one of the agent's, without what it typed.
type Step struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
	Ended  bool   `json:"ended"`
	// Error is the code that it failed with.
	Error string `json:"error"`
}

// InputType says which of an Input's fields count.
type InputType string

// The types of Input.
const (
	PointerDown InputType = "pointerdown"
	PointerMove InputType = "pointermove"
	PointerUp   InputType = "pointerup"
	Wheel       InputType = "wheel"
	KeyDown     InputType = "keydown"
	KeyUp       InputType = "keyup"
	// Composed is the Text of an input method or a dead key.
	Composed InputType = "composed"
	Paste    InputType = "paste"
	// Accept and Dismiss answer the Dialog. A Login's Text is user:password.
	Accept  InputType = "accept"
	Dismiss InputType = "dismiss"
	Back    InputType = "back"
	Reload  InputType = "reload"
	// Close is only for a popup.
	Close InputType = "close"
)

// Input is one thing that a person does. The fields are as in the DOM's events, unless they say otherwise.
type Input struct {
	Type InputType `json:"type"`
	// X and Y are shares of the picture's width and height, so its scale does not matter.
	X       float64 `json:"x"`
	Y       float64 `json:"y"`
	Button  int     `json:"button"`
	Buttons int64   `json:"buttons"`
	Clicks  int64   `json:"clicks"`
	// DX and DY are the pixels to scroll by.
	DX      float64 `json:"dx"`
	DY      float64 `json:"dy"`
	Key     string  `json:"key"`
	Code    string  `json:"code"`
	KeyCode int64   `json:"key_code"`
	// Text is what is entered, by a key too.
	Text string `json:"text"`
	// Modifiers are named as in a click step.
	Modifiers []string `json:"modifiers"`
}
