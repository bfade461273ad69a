package browser

import (
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// Text from a page reaches a reply only through this file, which hides secrets and the query values of URLs in it.

// Redact hides the query values of the URLs in text, but for short numbers, and the secrets that have been typed, as every reply does.
func (b *Browser) Redact(text string) string { return b.safe(text) }

// safe makes text from a page fit to show.
func (b *Browser) safe(text string) string {
	return policy.RedactText(b.secrets.Scrub(snapshot.Clean(text)), b.redactPageURL)
}

func (b *Browser) redactPageURL(url string) string {
	if b.options.RedactStrict {
		return policy.RedactURL(url)
	}
	return policy.RedactPageURL(url)
}

func (b *Browser) safeURL(url string) string {
	return b.secrets.Scrub(snapshot.Clean(b.redactPageURL(url)))
}

// quote shows a short piece of a page's or a caller's text inside a message.
func (b *Browser) quote(text string) string {
	return snapshot.Quote(snapshot.Shorten(b.safe(text), 100))
}

func (b *Browser) redactLink(link string) string {
	if b.options.RedactStrict {
		return policy.RedactURL(link)
	}
	return policy.RedactLink(link)
}

// usable is safe for an extract, whose links must go on working.
func (b *Browser) usable(text string) string {
	return policy.RedactText(b.secrets.Scrub(snapshot.Clean(text)), b.redactLink)
}

func (b *Browser) usableURL(link string) string { return b.usable(b.redactLink(link)) }

func (b *Browser) safeTitle(title string) string {
	// A picture or a text file is titled by its address, without the scheme.
	if before, _, found := strings.Cut(title, "?"); found && !strings.Contains(before, " ") && strings.Contains(title, "=") {
		title = b.safeURL(title)
	}
	return snapshot.Shorten(b.safe(title), 200)
}

func (b *Browser) makeSafe(lines []snapshot.Line) {
	b.secrets.scrubLines(lines)
	for _, line := range lines {
		for i, span := range line.Spans {
			if control := span.Control; control != nil {
				control.Name, control.Value = b.safe(control.Name), b.safe(control.Value)
				b.makeAllSafe(control.Options)
			} else {
				line.Spans[i].Text = b.safe(span.Text)
			}
		}
	}
}

func (b *Browser) makeAllSafe(texts []string) {
	for i, text := range texts {
		texts[i] = b.safe(text)
	}
}

func (b *Browser) holdsSecret(text string) bool { return b.secrets.Scrub(text) != text }
