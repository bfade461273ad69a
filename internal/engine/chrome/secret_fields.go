package chrome

import (
	"context"
	"errors"
)

// Origin is that of n's document, as the browser sees it: "null" for a sandboxed frame.
func (n Node) Origin(ctx context.Context) (origin string, err error) {
	err = n.world.call(ctx, "origin", nil, &origin)
	return origin, err
}

// InsertSecret replaces the content of a field, or of the box that lies some places
// after it, in a way that no other frame can catch. It tells whether the field took it.
func (n Node) InsertSecret(ctx context.Context, text string, places int) (taken bool, err error) {
	err = n.call(ctx, "insertSecret", args{"text": text, "places": places}, &taken)
	return taken, err
}

// CoverSecrets greys out secret fields, and each element whose text is secret, in the frames that have been read.
// The page is never told what the secrets are. uncover must be called, also after an error.
func (t *Tab) CoverSecrets(ctx context.Context, secret func(text string) bool) (uncover func(), err error) {
	worlds := t.liveWorlds()
	uncover = func() {
		for _, w := range worlds {
			w.notify("uncover")
		}
	}
	for _, w := range worlds {
		err := w.withFrameTimeout(ctx, func(ctx context.Context) error {
			var texts []string
			if err := w.call(ctx, "listTexts", nil, &texts); err != nil {
				return err
			}
			indexes := []int{}
			for i, text := range texts {
				if secret(text) {
					indexes = append(indexes, i)
				}
			}
			if err := w.call(ctx, "coverTexts", args{"indexes": indexes}, nil); err != nil || w.owner.IsZero() {
				return err
			}
			// A frame in another process is pictured as it last drew itself.
			return w.call(ctx, "nextFrame", nil, nil)
		})
		if err != nil && !errors.Is(err, ErrDocumentGone) {
			return uncover, err
		}
	}
	return uncover, nil
}
