package chrome

import "context"

// Phrase is a line of words on a page, and what sort of line it is.
type Phrase struct {
	Kind     string `json:"kind"`
	Text     string `json:"text"`
	Floating bool   `json:"floating"`
}

// NewPhrases returns the words that the last action brought into the main frame, and
// into the frame of its target. A frame that does not answer has none.
func (t *Tab) NewPhrases(ctx context.Context, target Node) (phrases []Phrase) {
	main, err := t.mainWorld(ctx)
	if err != nil {
		return nil
	}
	worlds := []*world{main}
	if target.world != nil && target.world != main {
		worlds = append(worlds, target.world)
	}
	for _, w := range worlds {
		var added []Phrase
		if w.call(ctx, "appeared", nil, &added) == nil {
			phrases = append(phrases, added...)
		}
	}
	return phrases
}

// Inventory returns all that the main frame and the frame of target show. It is nil if
// the main frame does not answer, or has more than limit elements.
func (t *Tab) Inventory(ctx context.Context, target Node, limit int) (phrases []Phrase) {
	main, err := t.mainWorld(ctx)
	if err != nil || main.call(ctx, "inventory", args{"limit": limit}, &phrases) != nil || phrases == nil {
		return nil
	}
	var framed []Phrase
	if w := target.world; w != nil && w != main && w.call(ctx, "inventory", args{"limit": limit}, &framed) == nil {
		phrases = append(phrases, framed...)
	}
	return phrases
}
