package chrome

import (
	"fmt"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/chromedp/kb"
)

// Modifiers is a set of modifier keys.
type Modifiers int64

const (
	alt     = Modifiers(kb.ModifierAlt)
	control = Modifiers(kb.ModifierCtrl)
	meta    = Modifiers(kb.ModifierMeta)
	shift   = Modifiers(kb.ModifierShift)
	// controlOrMeta is the key of editing shortcuts, whichever that is where the browser runs.
	controlOrMeta Modifiers = 1 << 8
)

// on returns the real keys, on a Mac or elsewhere.
func (m Modifiers) on(mac bool) Modifiers {
	switch {
	case m&controlOrMeta == 0:
		return m
	case mac:
		return m&^controlOrMeta | meta
	}
	return m&^controlOrMeta | control
}

// ParseModifiers reads names such as "Shift" and "ctrl".
func ParseModifiers(names []string) (Modifiers, error) {
	var set Modifiers
	for _, name := range names {
		switch strings.ToLower(strings.TrimSpace(name)) {
		case "alt", "option", "opt":
			set |= alt
		case "control", "ctrl":
			set |= control
		case "meta", "cmd", "command", "super", "win":
			set |= meta
		case "shift":
			set |= shift
		case "controlormeta", "mod", "accel":
			set |= controlOrMeta
		default:
			return 0, fmt.Errorf("%.20q is not a modifier; use Alt, Control, Meta, ControlOrMeta or Shift", name)
		}
	}
	return set, nil
}

// Chord is a key and the modifiers that are held with it.
type Chord struct {
	key       kb.Key
	modifiers Modifiers
}

var namedKeys = sync.OnceValue(func() map[string]kb.Key {
	keys := map[string]kb.Key{}
	for _, key := range kb.Keys {
		if name := strings.ToLower(key.Key); utf8.RuneCountInString(name) > 1 {
			// Where two keys share a name, the one with the lesser code is the usual one.
			if other, ok := keys[name]; !ok || key.Code < other.Code {
				keys[name] = *key
			}
		}
	}
	keys["space"], keys["plus"], keys["enter"] = *kb.Keys[' '], *kb.Keys['+'], *kb.Keys['\r']
	for alias, name := range map[string]string{"esc": "escape", "return": "enter", "del": "delete", "ctrl": "control", "cmd": "meta", "spacebar": "space",
		"up": "arrowup", "down": "arrowdown", "left": "arrowleft", "right": "arrowright", "pgup": "pageup", "pgdn": "pagedown"} {
		keys[alias] = keys[name]
	}
	return keys
})

// ParseChord reads a key such as "Enter", "a" or "Control+Shift+K".
func ParseChord(text string) (Chord, error) {
	if text != " " {
		text = strings.TrimSpace(text)
	}
	var chord Chord
	name := text
	if cut := strings.LastIndexByte(strings.TrimSuffix(text, "+"), '+'); cut > 0 {
		var err error
		if chord.modifiers, err = ParseModifiers(strings.Split(text[:cut], "+")); err != nil {
			return chord, err
		}
		name = strings.TrimSpace(text[cut+1:])
	}
	if r, size := utf8.DecodeRuneInString(name); size > 0 && size == len(name) && r != utf8.RuneError && unicode.IsPrint(r) {
		// Control+A means the A key, not a shifted one.
		if chord.modifiers&shift != 0 {
			r = unicode.ToUpper(r)
		} else if chord.modifiers != 0 {
			r = unicode.ToLower(r)
		}
		typed := chordFor(r)
		return Chord{typed.key, typed.modifiers | chord.modifiers}, nil
	}
	key, ok := namedKeys()[strings.NewReplacer(" ", "", "_", "", "-", "").Replace(strings.ToLower(name))]
	if !ok {
		return chord, fmt.Errorf("key must be one key or chord, such as Enter, Tab, Escape, ArrowDown, a or ControlOrMeta+a; to add text at the caret, use a type step with insert:true (without it, type replaces all that the field holds)")
	}
	chord.key = key
	return chord, nil
}

// chordFor is the key press that types r on a US keyboard, or a key that only has that text.
func chordFor(r rune) Chord {
	key, ok := kb.Keys[r]
	if !ok || r > unicode.MaxASCII {
		return Chord{key: kb.Key{Key: string(r), Text: string(r), Print: true}}
	}
	if key.Shift {
		return Chord{*key, shift}
	}
	return Chord{key: *key}
}

// MustChord is ParseChord for a key that is written in the source.
func MustChord(text string) Chord {
	chord, err := ParseChord(text)
	if err != nil {
		panic(err)
	}
	return chord
}
