package heal

import (
	"strings"
	"testing"
)

func TestRelate(t *testing.T) {
	for want, pairs := range map[relation][]string{
		same: {"Save|  SAVE ", "E-mail:|e-mail *", "Don’t|Don't"},
		synonymous: {
			"Save|Save changes", "Save|Apply", "Save settings|Apply settings", "Save draft|Save as draft", "Mark read|Mark as read", "Photos|Images", "Sign in|Log in", "Add to cart|Add to basket", "Submit order|Place order", "Next|Continue →", "Delete|Remove", "Label|Labels", "Authorization|Authorisation", "Colour|Color",
			"Create repository|Create a new repository", "Speichern|Änderungen speichern", "Enregistrer|Sauvegarder", "保存|保存する", "Check out|Checkout", "Email|Your e-mail address",
		},
		extended:  {"Save|Save profile", "Create issue|Create", "Tallenna|Nemoj tallenna"},
		different: {"Save|Save as", "Add link|Add page", "Assign to me|Assign to", "Save|Save and close", "Save|Save draft", "Reply|Reply all", "Follow|Following", "Save|Submit", "C|C++", "Miles to km|Km to miles", "Plan A|Plan B", "Käynnistä|Pysäytä", "★|☆", "Pin|"},
		opposed: {
			"Save|Don't save", "Delete|Cancel", "Next|Previous", "Enable|Disable", "Turn on|Turn off", "Page 2|Page 3", "Phone|Phone 15", "Lock|Unlock", "Archive|Delete",
			"Sign in|Sign out", "Sign in|Sign up", "Email|Phone", "First name|Last name", "+|−", "«|»", "1|-1", "Speichern|Nicht speichern", "Anmelden|Abmelden",
			"Bloquear|Desbloquear", "Povolit|Nepovolit", "Сохранить|Не сохранять", "保存|不保存", "保存する|保存しない", "다음|이전", "Accepter|Refuser", "Remove|Remove permanently",
			"Move up|Move to top", "Enable|Enabled", "Pause plan|End plan", "Ban user|Purge user", "Drop files|Wipe drop files", "Save filter|Apply filter", "View issue|Reopen issue",
		},
	} {
		for _, pair := range pairs {
			was, now, _ := strings.Cut(pair, "|")
			if got := relate(was, now); got != want {
				t.Errorf("%s: %d, want %d", pair, got, want)
			}
		}
	}
}

func TestNoPhraseHasTwoSenses(t *testing.T) {
	seen := map[string]string{}
	for line := range strings.Lines(lexiconText) {
		if strings.ContainsAny(line[:1], "#+=\n") {
			continue
		}
		for phrase := range strings.SplitSeq(line, ", ") {
			key := strings.Join(tokens(phrase), " ")
			if other, ok := seen[key]; (ok && other != line && lexicon()[key].topic != "filler") || key == "" || len(tokens(phrase)) > maxPhrase {
				t.Errorf("%q is empty, too long, or also in %.30q", phrase, other)
			}
			seen[key] = line
		}
	}
}
