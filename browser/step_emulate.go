package browser

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/language"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

func init() {
	handlers["emulate"] = handler{run: (*attempt).emulate, check: func(s Step) error {
		_, err := emulated(chrome.Emulation{}, s.Values)
		return err
	}}
}

// emulations are the values that are one word.
var emulations = map[string]func(*chrome.Emulation){
	"phone":          func(e *chrome.Emulation) { e.Width, e.Height, e.Touch = 390, 844, true },
	"tablet":         func(e *chrome.Emulation) { e.Width, e.Height, e.Touch = 820, 1180, true },
	"dark":           func(e *chrome.Emulation) { e.Scheme = "dark" },
	"light":          func(e *chrome.Emulation) { e.Scheme = "light" },
	"print":          func(e *chrome.Emulation) { e.Print = true },
	"reduced-motion": func(e *chrome.Emulation) { e.ReducedMotion = true },
	"offline":        func(e *chrome.Emulation) { e.Offline, e.Slow = true, false },
	"slow":           func(e *chrome.Emulation) { e.Offline, e.Slow = false, true },
	"online":         func(e *chrome.Emulation) { e.Offline, e.Slow = false, false },
	"reset":          func(e *chrome.Emulation) { *e = chrome.Emulation{} },
}

var (
	sizeValue     = regexp.MustCompile(`^(\d+)x(\d+)$`)
	timeZoneValue = lazy.Regexp(`^[\w/+-]{1,64}$`)
)

func errNoEmulation(what string) error {
	return fail(code.InvalidParams, "%s; emulate takes a size such as 375x667, %s, locale:de-DE, tz:Europe/Berlin and geo:51.5,0",
		what, strings.Join(slices.Sorted(maps.Keys(emulations)), ", "))
}

// emulated is e after some values, in their order.
func emulated(e chrome.Emulation, values []string) (_ chrome.Emulation, err error) {
	if len(values) == 0 {
		return e, errNoEmulation("values is missing")
	}
	for i, value := range values {
		name, argument, _ := strings.Cut(strings.TrimSpace(value), ":")
		switch name = strings.ToLower(name); {
		case emulations[name] != nil && argument == "":
			emulations[name](&e)
		case sizeValue.MatchString(name):
			e.Touch = false
			e.Width, e.Height, err = sizeOf(name)
		case name == "locale":
			e.Locale, err = localeOf(argument)
		case name == "tz" && timeZoneValue().MatchString(argument):
			e.TimeZone = argument
		case name == "geo":
			e.Place, err = placeOf(argument)
		default:
			err = errNoEmulation(fmt.Sprintf("value %d is not known", i+1))
		}
		if err != nil {
			return e, err
		}
	}
	return e, nil
}

func sizeOf(text string) (width, height int, err error) {
	if _, err := fmt.Sscanf(text, "%dx%d", &width, &height); err != nil || min(width, height) < minSide || max(width, height) > maxSide {
		return 0, 0, fail(code.InvalidParams, "each side of a size must be from %d to %d, as in 375x667", minSide, maxSide)
	}
	return width, height, nil
}

func localeOf(text string) (string, error) {
	tag, err := language.Parse(text)
	if err != nil {
		return "", fail(code.InvalidParams, "that is no locale; write one as in locale:de-DE")
	}
	return tag.String(), nil
}

func placeOf(text string) (*[2]float64, error) {
	var place [2]float64
	north, east, _ := strings.Cut(text, ",")
	for i, part := range []string{north, east} {
		degrees, err := strconv.ParseFloat(strings.TrimSpace(part), 64)
		if err != nil || math.IsNaN(degrees) || math.Abs(degrees) > 90*float64(i+1) {
			return nil, fail(code.InvalidParams, "geo takes a latitude, to 90, and a longitude, to 180, as in geo:51.5,-0.1")
		}
		place[i] = degrees
	}
	return &place, nil
}

func (a *attempt) emulate(ctx context.Context) error {
	wanted, err := emulated(a.tab.Emulation(), a.step.Values)
	if err != nil {
		return err
	}
	if wanted.Place != nil && a.tab.InOwnersJar() {
		return errOwnersJar
	}
	_, err = a.send(ctx, sending{quick: true}, func(ctx context.Context) error {
		err := a.tab.Emulate(ctx, wanted)
		if refusal, ok := errors.AsType[chrome.EmulationRefused](err); ok {
			return fail(code.InvalidParams, "Chrome refused that, and nothing was changed: %s", refusal)
		}
		return err
	})
	if err == nil {
		a.changed()
	}
	return err
}
