package chrome

import (
	"math"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"
)

func TestParseChord(t *testing.T) {
	for text, want := range map[string]struct {
		key, code string
		modifiers Modifiers
	}{
		"Enter": {"Enter", "Enter", 0}, "esc": {"Escape", "Escape", 0}, "arrow_down": {"ArrowDown", "ArrowDown", 0}, " ": {" ", "Space", 0},
		"Space": {" ", "Space", 0}, "F5": {"F5", "F5", 0}, "A": {"A", "KeyA", shift}, "+": {"+", "Equal", shift}, "é": {"é", "", 0},
		"Control+A": {"a", "KeyA", control}, "ctrl + shift + k": {"K", "KeyK", control | shift}, "Alt++": {"+", "Equal", alt | shift},
		"Shift+Tab": {"Tab", "Tab", shift}, "Cmd+Enter": {"Enter", "Enter", meta},
	} {
		if got, err := ParseChord(text); err != nil || got.key.Key != want.key || got.key.Code != want.code || got.modifiers != want.modifiers {
			t.Errorf("%q: %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "hello", "Hyper+a", "Control+", "a+b", "\x00", "\xff"} {
		if got, err := ParseChord(text); err == nil {
			t.Errorf("%q: %+v", text, got)
		}
	}
}

func FuzzParseChord(f *testing.F) {
	for _, seed := range []string{"Enter", "Control+a", "++", "Shift+ß", "+a", "ctrl+\xff", "Meta+Shift+ArrowLeft"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		chord, err := ParseChord(text)
		if err == nil && (chord.key.Key == "" || !utf8.ValidString(chord.key.Key) || chord.modifiers&^(alt|control|meta|shift) != 0) {
			t.Errorf("%q: %+v", text, chord)
		}
	})
}

func TestATransformMapsCornersAndInverts(t *testing.T) {
	quad := [8]float64{10, 20, 300, 60, 280, 200, 30, 260}
	m := squareTo(quad)
	for i, corner := range []Point{{0, 0}, {1, 0}, {1, 1}, {0, 1}} {
		there := m.apply(corner)
		back := m.inverse().apply(there)
		if math.Hypot(there.X-quad[2*i], there.Y-quad[2*i+1]) > 1e-9 || math.Hypot(back.X-corner.X, back.Y-corner.Y) > 1e-9 {
			t.Errorf("%v went to %v and came back as %v", corner, there, back)
		}
	}
}

func TestWhichRequestsHoldSettling(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var n traffic
		holds := func(want bool, what string) {
			t.Helper()
			if got := time.Now().Before(n.busyUntil()); got != want {
				t.Errorf("%s: holds is %v", what, got)
			}
		}
		n.reset()
		n.began("poll", "Fetch", "GET", "http://a.test/poll?1")
		n.arm()
		holds(false, "a long poll from before")
		n.answered("poll", "text/plain")
		n.ended("poll")
		n.began("poll2", "Fetch", "GET", "http://a.test/poll?2")
		holds(false, "the poll that follows it")
		n.began("image", "Image", "GET", "http://a.test/a.png")
		holds(false, "a picture")

		n.began("save", "XHR", "POST", "http://a.test/save")
		holds(true, "the action's request")
		n.answered("save", "application/json")
		for range 4 {
			time.Sleep(dataGap / 2)
			n.dataCame("save")
		}
		holds(true, "its body, while it comes")
		for range 20 {
			time.Sleep(dataGap / 2)
			n.dataCame("save")
		}
		holds(false, "a body that never ends")

		n.began("slow", "Fetch", "POST", "http://a.test/slow")
		n.arm()
		if holds(false, "an earlier action's request"); !n.unanswered(true) {
			t.Error("an unanswered post was forgotten")
		}
	})
}

func TestSameSite(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"https://shop.example.com/", "http://api.example.com:8080/a"}: true, {"https://example.com", "https://example.org"}: false,
		{"https://www.shop.co.uk", "https://api.shop.co.uk"}: true, {"https://shop.co.uk", "https://tracker.co.uk"}: false,
		{"https://ada.github.io", "https://bob.github.io"}: false,
		{"http://localhost:1", "http://localhost:2"}:       true, {"http://localhost", "http://127.0.0.1"}: false,
		{"http://127.0.0.1:1", "http://127.0.0.1:2"}: true, {"http://127.0.0.1", "http://127.1.0.1"}: false,
	} {
		if sameSite(pair[0], pair[1]) != want {
			t.Errorf("%q: want %t", pair, want)
		}
	}
}
