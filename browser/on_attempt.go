package browser

import (
	"context"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// Attempt describes one try at a step. Options.OnAttempt is given it, and the step's result holds it.
type Attempt struct {
	// Step is as the caller gave it, but without a Text that is Concealed.
	Step Step
	// Concealed means that the text was meant for a password field or the like, or holds a secret.
	Concealed bool
	// URL is the redacted address of the page on which the step began, if there was one.
	URL   string
	Began time.Time
	// StartsTask is that of the step's OpenRequest. The tool browser_open sets it, and the recording of a flow begins there.
	StartsTask bool
	// Target is the element acted on, and To the one dragged onto, as they were before the step.
	// They are known under Options.Describe, and for a step that has an Intent or a Pick.
	Target, To *Element
	// Corner is the x and y of Target's top left corner on the screen. It is set if the step gave screen coordinates.
	Corner *[2]float64
	// Healed means that a Picker chose an element other than the very one that it knew.
	Healed bool

	// The rest is set once the step has ended.
	Receipt *receipts.Receipt
	// Covered means that it was refused because something lay over its target.
	Covered bool
	// EndURL is the redacted address of the page on which it ended.
	EndURL string
	// EndTabID is the tab that it ended in, if one is left.
	EndTabID string
	// Jar is the name of that tab's cookie jar.
	Jar string
	// Status is the HTTP status of a write that its site refused, or else of the page that it led to, or zero.
	Status int
	// Appeared is the first of the text that it brought onto the page, under Options.Describe.
	// It is not read for plain typing, hovering or scrolling, nor from a page that an address or a link led to.
	Appeared []Phrase
	// Before and After are all that the page showed on either side of a step that clicks, submits or answers
	// a dialog, under Options.Describe. Either is nil if the page was very large or could not be read.
	Before, After []Phrase
	// Wrote means that it sent a request that may have changed something, such as a POST, which got no 4xx status.
	Wrote bool
	// Dropped means that such a request to its own site broke off with no answer.
	Dropped bool
	// PageError is the first uncaught error that it set off, in quotes, as a page_error notice has it.
	PageError string
}

// Phrase is a line of a page's text, which is untrusted.
type Phrase struct {
	// Kind is what the page's markup makes of it: error, message, heading, item, control or text; more may come.
	Kind string
	Text string
	// Floating, in Before and After, means that it is in a dialog or in a box that is fixed to the screen.
	Floating bool
}

// appearedTimeout bounds the reading of what appeared: the step is done, with or without it.
const appearedTimeout = 3 * time.Second

func (c *call) newAttempt(step Step) Attempt {
	return Attempt{Step: step, URL: c.address(), Began: time.Now(), StartsTask: c.startsTask}
}

func (c *call) address() string {
	if c.tab == nil {
		return ""
	}
	return c.safeURL(c.tab.State().URL)
}

// tell returns the Attempt as it stands, and gives it to Options.OnAttempt.
func (a *attempt) tell(ctx context.Context) Attempt {
	told := a.told
	if a.word != nil {
		// Some words of an editor are no element, and the whole editor must not be taken for them.
		told.Target = nil
	}
	if told.Concealed = told.Concealed || a.secrets.Scrub(told.Step.Text) != told.Step.Text; told.Concealed {
		told.Step.Text = ""
	}
	if a.options.OnAttempt != nil {
		a.options.OnAttempt(ctx, told)
	}
	return told
}

func (a *attempt) tellEnd(ctx context.Context, receipt *receipts.Receipt) Attempt {
	a.told.Receipt, a.told.EndURL, a.told.PageError = receipt, a.address(), a.pageError
	if a.tab != nil {
		a.told.EndTabID, a.told.Jar = a.tab.id, a.tab.jar
		state := a.tab.State()
		if a.effect == receipts.Navigated && state.Response != nil && a.told.Status == 0 {
			a.told.Status = state.Response.Status
		}
		if a.options.Describe && receipt.ErrorCode == "" && !state.Navigating && a.mayBringText() {
			a.readAppeared(ctx, state.Dialog)
		}
		if receipt.ErrorCode == "" {
			a.readAfter(ctx)
		}
	}
	return a.tell(ctx)
}

func (c *call) tellSaved(ctx context.Context, r ScreenshotRequest) {
	if r.Save != "" && c.options.OnSave != nil {
		told := c.newAttempt(Step{Kind: "screenshot", Within: r.Within, FullPage: r.FullPage, Scale: r.Scale, Annotate: r.Annotate, Save: r.Save})
		told.EndURL, told.EndTabID, told.Jar = told.URL, c.tab.id, c.tab.jar
		c.options.OnSave(ctx, told)
	}
}

func (a *attempt) mayBringText() bool {
	followedLink := a.effect == receipts.Navigated && a.told.Target != nil && a.told.Target.Role == "link"
	return a.effect != receipts.None && !followedLink && a.step.sends()
}

func (a *attempt) readAppeared(ctx context.Context, dialog *chrome.Dialog) {
	if dialog != nil {
		// A question, such as a warning before deleting, is no outcome.
		if dialog.Type == "alert" {
			a.told.Appeared = []Phrase{{Kind: "message", Text: a.safe(dialog.Message)}}
		}
		return
	}
	ctx, cancel := context.WithTimeout(ctx, appearedTimeout)
	defer cancel()
	a.told.Appeared = a.safePhrases(a.tab.NewPhrases(ctx, a.actedOn))
}
