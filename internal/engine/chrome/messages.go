package chrome

// maxMissed is how many missed messages a tab keeps; the latest stay.
const maxMissed = 4

// messagesRead is called after a reading of the screen. missed are the unread messages that had gone by then.
func (w *world) messagesRead(missed []string) {
	w.tab.browser.update(func() {
		w.unread = nil
		w.tab.miss(missed)
	})
}

// miss is called with the lock held.
func (t *Tab) miss(messages []string) {
	t.missed = append(t.missed, messages...)
	t.missed = t.missed[max(0, len(t.missed)-maxMissed):]
}

// TakeMissedMessages returns the alerts and toasts that the page has shown, and taken away before they were read.
func (t *Tab) TakeMissedMessages() []string { return take(t.browser, &t.missed) }
