package browser

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/kind"
)

const (
	defaultTimeout    = 5 * time.Second
	navigationTimeout = 30 * time.Second
	maxTimeoutMS      = 45_000
	maxSteps          = 100
	maxTextBytes      = 100_000
	maxNameBytes      = 2000
	maxIntentBytes    = 200
	maxListItems      = 100
	maxNth            = 200
	maxPixels         = 1_000_000_000
)

// Step is one thing to do. Kind says which of the other fields count; one that
// does not belong to it is refused. docs/tools.md describes each kind.
type Step struct {
	Kind string `json:"kind"`

	// The target is Ref, or Name or Role (narrowed by each other, and by Near: text
	// in the same row or card), or CSS, or X and Y on the screen. Beside another
	// target, X and Y are measured from its top left corner.
	Ref  string   `json:"ref,omitempty"`
	Name string   `json:"name,omitempty"`
	Role string   `json:"role,omitempty"`
	Near string   `json:"near,omitempty"`
	CSS  string   `json:"css,omitempty"`
	X    *float64 `json:"x,omitempty"`
	Y    *float64 `json:"y,omitempty"`
	// Nth picks among equal matches: 1 is the first, and -1 the last.
	Nth int `json:"nth,omitempty"`
	// Intent says what the target is for. Alone, it is a target that Options.Recall finds.
	Intent string `json:"intent,omitempty"`
	// Pick is a target too: a function that chooses among the page's elements.
	Pick Picker `json:"-"`

	// URL is where to go, for a wait a part of the address to wait for, and for a mock the addresses that it answers.
	URL string `json:"url,omitempty"`
	// As names the cookie jar of a new tab.
	As string `json:"as,omitempty"`
	// Text is what to type, select, scroll to, wait for or answer a prompt or a mocked request with.
	Text string `json:"text,omitempty"`
	// Secret names a value of Options.Secrets to type in place of Text.
	Secret string `json:"secret,omitempty"`
	// Submit presses Enter after typing.
	Submit bool `json:"submit,omitempty"`
	// Insert types at the caret, over the selection alone.
	Insert bool `json:"insert,omitempty"`
	// Values are the options to select, by label or else by value, or what to emulate.
	Values []string `json:"values,omitempty"`
	// Checked is the state that a check step sets; nil means true.
	Checked *bool `json:"checked,omitempty"`
	// Key is a key or chord to press, such as "Enter" or "ControlOrMeta+a".
	Key string `json:"key,omitempty"`
	// Button ("left", "right" or "middle"), Count and Modifiers shape a click. Count also repeats a Key.
	Button    string   `json:"button,omitempty"`
	Count     int      `json:"count,omitempty"`
	Modifiers []string `json:"modifiers,omitempty"`
	// DX and DY are the pixels to scroll or drag by.
	DX float64 `json:"dx,omitempty"`
	DY float64 `json:"dy,omitempty"`
	// To is the ref or the name to drag onto.
	To string `json:"to,omitempty"`
	// Path is the points that a drag passes through, as "10,10 40,80", measured like X and Y.
	Path string `json:"path,omitempty"`
	// PickTo chooses what to drag onto, in place of To.
	PickTo Picker `json:"-"`
	// Until, under Options.Describe, has the Attempt's After read again until it is content or the step's
	// time is up. It does not fail the step, and must not call the Browser.
	Until func(Attempt) bool `json:"-"`
	// Files are the files to upload, under Options.UploadDir.
	Files []string `json:"files,omitempty"`
	// Accept answers a dialog; nil means true.
	Accept *bool `json:"accept,omitempty"`
	// Gone turns a wait around, and MS makes it a plain pause. In a click, MS holds the button down.
	// Gone removes a mock, and MS delays its answer.
	Gone bool `json:"gone,omitempty"`
	MS   int  `json:"ms,omitempty"`
	// Status is what a mock answers with; nil means 200, and 0 fails the request.
	Status *int `json:"status,omitempty"`

	// These are for the observe and extract steps of a batch: see ObserveRequest and ExtractRequest.
	Scope    string `json:"scope,omitempty"`
	Query    string `json:"query,omitempty"`
	Within   string `json:"within,omitempty"`
	Format   string `json:"format,omitempty"`
	MaxChars int    `json:"max_chars,omitempty"`
	Cursor   string `json:"cursor,omitempty"`

	// These, and Within, are for a screenshot step: see ScreenshotRequest.
	FullPage bool    `json:"full_page,omitempty"`
	Scale    float64 `json:"scale,omitempty"`
	Annotate bool    `json:"annotate,omitempty"`
	Save     string  `json:"save,omitempty"`

	// Expect is text that must be on the page afterwards.
	Expect string `json:"expect,omitempty"`
	// TimeoutMS bounds each wait of the step apart: 5,000 by default, 30,000 for a navigation.
	TimeoutMS int `json:"timeout_ms,omitempty"`
}

func (s Step) hasTarget() bool {
	return s.namesElement() || s.X != nil || s.Intent != ""
}

// namesElement tells whether the step says itself which element it means.
func (s Step) namesElement() bool {
	return s.Ref != "" || s.Name != "" || s.Role != "" || s.CSS != "" || s.Pick != nil
}

// atPoint tells whether the target is a point of the screen.
func (s Step) atPoint() bool { return s.X != nil && !s.namesElement() }

func (s Step) timeout(fallback time.Duration) time.Duration {
	return cmp.Or(time.Duration(s.TimeoutMS)*time.Millisecond, fallback)
}

// lasts is how long the step takes by design. A mock's MS is spent later, by the page.
func (s Step) lasts() time.Duration {
	if s.kind().Prepares {
		return 0
	}
	return time.Duration(s.MS) * time.Millisecond
}

// given lists the fields that are set. Models often send false for a flag that does not apply.
func (s Step) given() (names []string) {
	for field, value := range reflect.ValueOf(s).Fields() {
		if flag, ok := value.Interface().(*bool); value.IsZero() || (ok && !*flag) || (value.Kind() == reflect.Slice && value.Len() == 0) {
			continue
		}
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Name == "Until" {
			continue
		} else if name == "-" {
			// A Picker is given in place of another field.
			name = map[string]string{"Pick": "name", "PickTo": "to"}[field.Name]
		}
		names = append(names, name)
	}
	return names
}

var targetFields = []string{"ref", "name", "role", "near", "nth", "css", "x", "y"}

// checked returns the step in its plain form, or says what is wrong with it.
func (s Step) checked() (Step, error) {
	s.Kind = strings.ToLower(strings.TrimSpace(s.Kind))
	s.Intent = strings.TrimSpace(s.Intent)
	k := s.kind()
	if advice := kind.Instead(s.Kind); advice != "" {
		return s, fail(code.InvalidParams, "there is no kind %s; %s", s.Kind, advice)
	} else if k.Name == "" {
		return s, fail(code.InvalidParams, "kind must be one of %s", strings.Join(StepKinds(), ", "))
	}
	if s.X != nil && s.Y != nil && *s.X == 0 && *s.Y == 0 && (s.namesElement() || s.Intent != "" || k.Target == kind.NoTarget) {
		s.X, s.Y = nil, nil
	}
	allowed := strings.Fields(k.Fields)
	if k.Target != kind.NoTarget {
		allowed = slices.Concat(targetFields, allowed)
	}
	for _, name := range s.given() {
		if name != "kind" && name != "expect" && name != "timeout_ms" && (name != "intent" || k.Target == kind.NoTarget) && !slices.Contains(allowed, name) {
			return s, fail(code.InvalidParams, "%s takes no %s; it takes %s", s.Kind, name, strings.Join(append(allowed, "expect", "timeout_ms"), ", "))
		}
	}
	if k.Target != kind.NoTarget {
		if err := s.checkTarget(k); err != nil {
			return s, err
		}
	}
	switch {
	case s.TimeoutMS < 0 || s.TimeoutMS > maxTimeoutMS || s.MS < 0 || s.MS > maxTimeoutMS:
		return s, fail(code.InvalidParams, "timeout_ms and ms must be from 0 to %d, since a call answers within 50 s", maxTimeoutMS)
	case len(s.Text) > maxTextBytes:
		return s, fail(code.InvalidParams, "text is longer than the limit of %d bytes; upload it as a file, or enter less", maxTextBytes)
	case max(len(s.Name), len(s.Near), len(s.CSS), len(s.To), len(s.Expect), len(s.Key), len(s.Role), len(s.Path)) > maxNameBytes || (!k.EntersText && len(s.Text) > maxNameBytes):
		return s, fail(code.InvalidParams, "a name, selector or text to look for may have %d bytes at most", maxNameBytes)
	case len(s.Intent) > maxIntentBytes:
		return s, fail(code.InvalidParams, "intent may have %d bytes at most; a few words are enough", maxIntentBytes)
	case max(len(s.Values), len(s.Files)) > maxListItems:
		return s, fail(code.InvalidParams, "values and files may hold %d items at most", maxListItems)
	case handlers[k.Name].check != nil:
		return s, handlers[k.Name].check(s)
	}
	return s, nil
}

func (s Step) lacksTarget() error {
	return fail(code.InvalidParams, `%s needs a target: ref, or name, or css (":focus" is what has the keyboard), or x and y`, s.Kind)
}

func (s *Step) checkTarget(k kind.Kind) error {
	ways := oneIf(s.Ref != "") + oneIf(s.Name != "") + oneIf(s.CSS != "") + oneIf(s.Pick != nil)
	searches := s.Name != "" || s.CSS != "" || (s.Role != "" && ways == 0)
	ref, isRef := fold.Ref(s.Ref)
	switch {
	case ways > 1:
		return fail(code.InvalidParams, "give one target only: ref, or name, or css")
	case (s.X == nil) != (s.Y == nil):
		return fail(code.InvalidParams, "x and y go together")
	case s.X != nil && s.namesElement() && !k.Pointed:
		return fail(code.InvalidParams, "give one target only: %s takes no x and y beside another", s.Kind)
	case s.X != nil && max(math.Abs(*s.X), math.Abs(*s.Y)) > maxPixels, max(math.Abs(s.DX), math.Abs(s.DY)) > maxPixels:
		return fail(code.InvalidParams, "x, y, dx and dy are pixels, up to %d", maxPixels)
	case (s.Role != "" || s.Near != "" || s.Nth != 0) && !searches:
		return fail(code.InvalidParams, "role, near and nth only narrow a name or css, and near and nth a role too; give one of those")
	case k.Target == kind.NeedsTarget && !s.hasTarget():
		return s.lacksTarget()
	case s.Nth > maxNth || s.Nth < -maxNth:
		return fail(code.InvalidParams, "nth counts from 1 to %d, or back from -1; narrow the target with near", maxNth)
	case s.Name != "" && strings.TrimSpace(s.Name) == "":
		return fail(code.InvalidParams, "name is blank; give the control's text, or a ref")
	case s.Ref != "" && !isRef:
		return fail(code.InvalidParams, "ref must look like e12; to find something by its text, use name")
	}
	s.Ref = ref
	return nil
}

// usesRef tells whether the step needs a snapshot.
func (s Step) usesRef() bool {
	_, toRef := fold.Ref(s.To)
	return s.Ref != "" || toRef
}
