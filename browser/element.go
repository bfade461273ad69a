package browser

import "context"

// Element describes a control, or a piece of plain text, by what may outlast a
// change of the page. It holds no field's value and no value of a URL's query.
type Element struct {
	// Role is "text" for anything that is not a control.
	Role string `json:"role"`
	Name string `json:"name"`
	// Label is another text of its own: a caption, placeholder or tooltip, or its name without a count.
	Label string `json:"label,omitempty"`
	// Near is the pieces of text around it, nearest first. InRow means that they are those of its own row or card.
	Near  []string `json:"near,omitempty"`
	InRow bool     `json:"in_row,omitempty"`
	// Slots, in a row, say where each piece of Near stands: its column, or its tag and class, with +N after N alike.
	Slots []string `json:"slots,omitempty"`
	// Section is the name of its dialog or group, or the heading above it.
	Section string `json:"section,omitempty"`
	// Outside, in a Look, means that the section that was asked for is on the page, and that it is not in it.
	Outside bool `json:"outside,omitempty"`
	// Subject, in the last Look, is the title and the main heading of its document, and Fields names the one or two fields that it goes with.
	Subject string   `json:"subject,omitempty"`
	Fields  []string `json:"fields,omitempty"`
	// Peers are the names of other controls that could be taken for it.
	Peers []string `json:"peers,omitempty"`
	// Namesakes counts the others of its role and name, and Key is the part of Near and Section
	// that tells it from them, or that names its row. An Attempt has both; a Look may leave them out.
	Namesakes int      `json:"namesakes,omitempty"`
	Key       []string `json:"key,omitempty"`
	// Attributes may hold id, testid, name, type, class, href and its form's action, and
	// marks that are worked out, such as icon and query; docs/healing.md lists them.
	Attributes map[string]string `json:"attributes,omitempty"`
	// Page is the path of its document's URL, and Frame names the frames that it is in.
	Page  string `json:"page,omitempty"`
	Frame string `json:"frame,omitempty"`
	// Language is the tag of its text's language, if the page gives one.
	Language string `json:"language,omitempty"`
	// Path is its last ancestors, through shadow roots, and X and Y are its middle in its document.
	Path string `json:"path,omitempty"`
	X    int    `json:"x"`
	Y    int    `json:"y"`
}

// Picker chooses a step's target. It is called again after each change of the
// page, until it gives one match or has had the last look. An error ends the step.
type Picker func(ctx context.Context, look Look) (Choice, error)

// Look is a Picker's view of the page.
type Look struct {
	// URL is the page's redacted address.
	URL string
	// Last means that the step's time is up and the page is at rest. Only now may a Choice be Healed.
	Last bool
	// Elements lists up to 400 elements of each frame, those most like one first; the zero
	// Element asks for any control. Until the last look, a Name asks only for those that have it.
	Elements func(like Element) ([]Element, error)
}

// Choice is a Picker's answer.
type Choice struct {
	// Matches are indexes into what Elements last gave. One is the target, and several are an ambiguity.
	Matches []int
	// Healed means that the match is not quite what was wanted.
	Healed bool
	// Wanted says what was looked for, and Reason why it came out so. Both are shown to the caller.
	Wanted, Reason string
}
