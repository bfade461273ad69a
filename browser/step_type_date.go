package browser

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

// turningLimit bounds the turning of a calendar's pages.
const turningLimit = 25 * time.Second

// fillSegments types a date or a time part by part.
func (a *attempt) fillSegments(ctx context.Context, e entry) error {
	texts, ok := splitAmong(e.text, e.Segments)
	if !ok {
		return fail(code.ValueRejected, "%s has the parts %s, which the text does not fit; give one value for each, or a date as 2031-03-09. Nothing was typed", a.label(a.step), describeSegments(e.Segments))
	}
	if _, err := a.send(ctx, sending{target: e.Node, limit: typingLimit, quick: true}, func(ctx context.Context) error {
		// A day or a month may be cut to what the other parts allow, until those have been entered.
		for range 2 {
			now, err := e.Node.Field(ctx)
			if err != nil || len(now.Segments) != len(texts) {
				return err
			}
			for _, i := range differing(now.Segments, texts) {
				if err := a.typeSegment(ctx, now.Segments[i], *texts[i]); err != nil {
					return err
				}
			}
		}
		return nil
	}); err != nil {
		return a.unread(err)
	}
	if !a.step.Submit {
		if _, err := a.leave(ctx, e.Node); err != nil {
			return a.unread(err)
		}
	}
	switch now, err := asked(ctx, a, e.Node.Field); {
	case err != nil:
		return err
	case len(now.Segments) != len(texts):
		return a.unread(errInterrupted)
	case len(differing(now.Segments, texts)) > 0:
		return fail(code.ValueRejected, "%s holds %s, not the text as given; before, it held %s", a.label(a.step), a.quote(joinSegments(now.Segments)), a.quote(joinSegments(e.Segments)))
	case a.step.Submit:
		return a.submit(ctx, e.Node)
	}
	return nil
}

func (a *attempt) typeSegment(ctx context.Context, segment chrome.Segment, text string) error {
	if err := errors.Join(segment.Focus(ctx), a.tab.NextFrame(ctx)); err != nil {
		return err
	}
	keys := strings.Split(text, "")
	switch {
	case text == "":
		// Some parts lose one digit to each press.
		keys = slices.Repeat([]string{"Backspace"}, max(1, len(segment.Number)))
	case segment.Unit == "period":
		keys = keys[:1]
	}
	for _, key := range keys {
		// Each key is read with the state that the last one has drawn.
		if err := errors.Join(a.tab.Press(ctx, chrome.MustChord(key)), a.tab.NextFrame(ctx)); err != nil {
			return err
		}
	}
	return nil
}

var halfRange = Notice{"unverified", "that starts a range, which the page takes only with its end"}

// typeDates types a date or a range as the field's placeholder asks. If the field will not have it, its calendar is used.
func (a *attempt) typeDates(ctx context.Context, e entry) error {
	dates, typed := datesIn(e.text), e
	typed.text = cmp.Or(inPattern(dates, e.Placeholder), e.text)
	a.notes = slices.DeleteFunc(a.notes, func(n Notice) bool { return n == halfRange })
	if e.StartsRange && len(dates) == 1 && !a.step.Submit {
		// Leaving it now would drop the text.
		a.notes = addNotice(a.notes, halfRange)
		return a.fill(ctx, typed)
	}
	refusal := a.fillAndFinish(ctx, typed)
	if !code.Is(refusal, code.ValueRejected) {
		return refusal
	}
	if calendar, err := asked(ctx, a, func(ctx context.Context) (chrome.Calendar, error) { return e.Node.Calendar(ctx, dates[0]) }); err != nil || (!calendar.Open && !e.Popup) {
		return refusal
	}
	return a.pickDates(ctx, e)
}

// pickDates chooses a date, or the two ends of a range, in the calendar that a field opens.
func (a *attempt) pickDates(ctx context.Context, e entry) error {
	dates := datesIn(e.text)
	if dates == nil {
		return fail(code.NotActionable, "%s is not a field that takes text; use select or click. If it opens a calendar, give the date as 2031-03-09", a.label(a.step))
	}
	for _, date := range dates {
		if err := a.pickDate(ctx, e.Node, date); err != nil {
			return a.unread(err)
		}
	}
	confirm, err := asked(ctx, a, e.Node.Confirmation)
	if err == nil && !confirm.IsZero() {
		_, err = a.clickNode(ctx, confirm, sending{})
	}
	if err != nil {
		return a.unread(err)
	}
	switch content, err := a.readBack(ctx, e); {
	case err != nil:
		return err
	case !strings.ContainsAny(content.Value, digits):
		a.note("unverified", "the day was clicked, but %s shows no date that could be read back", a.label(a.step))
	case !showsDay(content.Value, dates[0]):
		return fail(code.ValueRejected, "the day was clicked, but %s shows %s", a.label(a.step), a.quote(content.Value))
	}
	return nil
}

func (a *attempt) pickDate(ctx context.Context, picker chrome.Node, date time.Time) error {
	deadline := time.Now().Add(a.step.timeout(turningLimit))
	for opened, away := false, math.MaxInt; ; {
		calendar, err := asked(ctx, a, func(ctx context.Context) (chrome.Calendar, error) { return picker.Calendar(ctx, date) })
		closer := calendar.Away < away
		switch {
		case err != nil:
		case !calendar.Open && !opened:
			opened = true
			_, err = a.clickNode(ctx, picker, sending{})
		case !calendar.Open:
			err = fail(code.ValueRejected, "%s was clicked, but opened no calendar; see what it shows", a.label(a.step))
		case calendar.Disabled:
			err = fail(code.ValueRejected, "the calendar of %s does not let %s be chosen", a.label(a.step), date.Format(time.DateOnly))
		case !calendar.Day.IsZero():
			_, err = a.clickNode(ctx, calendar.Day, sending{})
			return err
		case time.Now().After(deadline):
			a.advanced = true
			err = fail(code.NotFound, "the calendar is still %d months from that date; the same step turns on from here", calendar.Away)
		case !calendar.Year.IsZero() && away == math.MaxInt:
			away--
			_, err = a.send(ctx, sending{target: calendar.Year, quick: true}, func(ctx context.Context) error { return calendar.Year.SetYear(ctx, date.Year()) })
		case calendar.Turn.IsZero() || !closer:
			err = fail(code.ValueRejected, "the calendar of %s is open, but could not be turned to %s; click the day yourself", a.label(a.step), date.Format("January 2006"))
		default:
			away = calendar.Away
			_, err = a.clickNode(ctx, calendar.Turn, sending{quick: true})
		}
		if err != nil {
			return err
		}
	}
}
