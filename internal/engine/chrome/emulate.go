package chrome

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// Emulation is how a tab differs from the others. The zero value is not at all.
type Emulation struct {
	Width, Height int
	Touch         bool
	// Scheme is "dark" or "light".
	Scheme               string
	Print, ReducedMotion bool
	Offline, Slow        bool
	Locale, TimeZone     string
	// Place is a latitude and a longitude.
	Place *[2]float64
}

// A slow connection is Lighthouse's slow 4G, as DevTools applies it.
const (
	slowLatencyMS    = 562.5
	slowDown, slowUp = 180_000, 84_375 // bytes a second
)

// EmulationRefused is Chrome's reason, such as a time zone that it does not know.
type EmulationRefused string

func (e EmulationRefused) Error() string { return string(e) }

// Emulation returns what is in force.
func (t *Tab) Emulation() Emulation {
	return locked(t.browser, func() Emulation { return t.emulation })
}

// Size is that of the tab's page.
func (t *Tab) Size() (width, height int) {
	e, config := t.Emulation(), t.browser.config
	return cmp.Or(e.Width, config.Width), cmp.Or(e.Height, config.Height)
}

// Emulate puts e in force, for the frames to come too. If Chrome refuses a part of it, all stays as it was.
func (t *Tab) Emulate(ctx context.Context, e Emulation) error {
	before := t.Emulation()
	err := t.changeEmulation(ctx, e)
	if err != nil {
		ctx, cancel := context.WithTimeout(t.life, time.Second)
		defer cancel()
		_ = t.changeEmulation(ctx, before)
	}
	if refusal, ok := errors.AsType[*cdproto.Error](err); ok {
		return EmulationRefused(refusal.Message)
	}
	return err
}

func (t *Tab) changeEmulation(ctx context.Context, now Emulation) error {
	ctx, done := t.unblocked(ctx)
	defer done()
	var sent cdp.Pending
	t.browser.update(func() {
		was := t.emulation
		t.emulation = now
		if now.Width != was.Width || now.Height != was.Height {
			sent.Add(t.sendSize(ctx))
		}
		if now.Place != was.Place {
			sent.Add(t.sendPlace(ctx))
			sent.Add(t.permitLocation(ctx))
		}
		for _, s := range t.frameSessions() {
			sent.Add(t.emulateOn(ctx, s, was))
		}
	})
	return sent.Wait()
}

// sendSize leaves out Chrome's mobile mode, in which a page that overflows is zoomed and panned
// apart from its layout, so that a point of the one is not that of the other. The lock is held.
func (t *Tab) sendSize(ctx context.Context) cdp.Pending {
	e, config := t.emulation, t.browser.config
	return cdp.Send(ctx, t.session, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width: int64(cmp.Or(e.Width, config.Width)), Height: int64(cmp.Or(e.Height, config.Height)), DeviceScaleFactor: 1,
		ScreenWidth: int64(cmp.Or(e.Width, max(config.Width, 1920))), ScreenHeight: int64(cmp.Or(e.Height, max(config.Height, 1080)))})
}

// sendPlace gives a tab with no Place none at all, so that the leave which its jar has for another's tells nothing real. The lock is held.
func (t *Tab) sendPlace(ctx context.Context) cdp.Pending {
	var params emulation.SetGeolocationOverrideParams
	if place := t.emulation.Place; place != nil {
		params = emulation.SetGeolocationOverrideParams{Latitude: &place[0], Longitude: &place[1], Accuracy: new(10.0)}
	}
	return cdp.Send(ctx, t.session, emulation.SetGeolocationOverride, params)
}

// permitLocation lets the pages of the tab's jar ask where they are while one of its tabs has a Place. The lock is held.
func (t *Tab) permitLocation(ctx context.Context) cdp.Pending {
	params := browser.SetPermissionParams{Permission: &browser.PermissionDescriptor{Name: "geolocation"}, Setting: browser.PermissionSettingDenied}
	if slices.ContainsFunc(t.browser.tabs, func(other *Tab) bool { return other.context == t.context && other.emulation.Place != nil }) {
		params.Setting = browser.PermissionSettingGranted
	}
	if t.browser.ownsContext(t.context) {
		params.BrowserContextID = t.context
	}
	return cdp.Send(ctx, t.browser.root, browser.SetPermission, params)
}

// emulateOn sends a session what each process must be told itself, if it differs from what was. The lock is held.
func (t *Tab) emulateOn(ctx context.Context, s cdp.Session, was Emulation) (sent cdp.Pending) {
	now := t.emulation
	if now.Touch != was.Touch {
		sent.Add(cdp.Send(ctx, s, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: now.Touch}))
	}
	if now.Scheme != was.Scheme || now.Print != was.Print || now.ReducedMotion != was.ReducedMotion {
		sent.Add(cdp.Send(ctx, s, emulation.SetEmulatedMedia, now.media()))
	}
	if now.Locale != was.Locale {
		sent.Add(cdp.Send(ctx, s, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: now.Locale}))
		sent.Add(cdp.Send(ctx, s, emulation.SetUserAgentOverride, t.browser.userAgent(now.Locale)))
	}
	if now.TimeZone != was.TimeZone {
		// In place of another zone, Chrome takes one that it does not know without a word.
		cdp.Post(s, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{})
		sent.Add(cdp.Send(ctx, s, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: now.TimeZone}))
	}
	if now.Offline != was.Offline || now.Slow != was.Slow {
		link := now.connection("")
		sent.Add(cdp.Send(ctx, s, network.EmulateNetworkConditionsByRule, t.networkRules()))
		sent.Add(cdp.Send(ctx, s, network.OverrideNetworkState, network.OverrideNetworkStateParams{
			Offline: link.Offline, Latency: link.Latency, DownloadThroughput: link.DownloadThroughput, UploadThroughput: link.UploadThroughput}))
	}
	if now.Offline != was.Offline {
		sent.Add(t.bypassServiceWorkers(ctx, s))
	}
	return sent
}

func (e Emulation) media() emulation.SetEmulatedMediaParams {
	params := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: e.Scheme}}}
	if e.Print {
		params.Media = "print"
	}
	if e.ReducedMotion {
		params.Features = append(params.Features, &emulation.MediaFeature{Name: "prefers-reduced-motion", Value: "reduce"})
	}
	return params
}

// connection is how the addresses of a URLPattern are reached; of the empty one, all.
func (e Emulation) connection(pattern string) *network.Conditions {
	if e.Slow {
		return &network.Conditions{URLPattern: pattern, Latency: slowLatencyMS, DownloadThroughput: slowDown, UploadThroughput: slowUp}
	}
	return &network.Conditions{URLPattern: pattern, Offline: e.Offline, DownloadThroughput: -1, UploadThroughput: -1}
}

// networkRules are those of the emulation and of shutSockets, since a session has only one list. The first that fits counts. The lock is held.
func (t *Tab) networkRules() network.EmulateNetworkConditionsByRuleParams {
	rules := []*network.Conditions{}
	if t.browser.attachment != nil {
		for _, pattern := range t.sockets {
			rules = append(rules, t.emulation.connection(pattern))
		}
		shut := Emulation{Offline: true}
		rules = append(rules, shut.connection("ws://*:*/*"), shut.connection("wss://*:*/*"))
	}
	if t.emulation.Offline || t.emulation.Slow {
		rules = append(rules, t.emulation.connection(""))
	}
	return network.EmulateNetworkConditionsByRuleParams{MatchedNetworkConditions: rules}
}
