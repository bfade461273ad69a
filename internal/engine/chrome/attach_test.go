package chrome

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/fetch"
)

func TestSocketPattern(t *testing.T) {
	for address, want := range map[string]string{
		"wss://a.test": "wss://a.test/*", "ws://a.test:81": "ws://a.test:81/*", "ws://[::1]:81": `ws://[\:\:1]:81/*`,
		"ws://*": "", "ws://*.test": "", "ws://a.test(.*)": "", "http://a.test": "", "ws://": "",
	} {
		if _, got := socketPattern(address); got != want {
			t.Errorf("%s gives %q, want %q", address, got, want)
		}
	}
}

func TestWhichResponsesAreDownloads(t *testing.T) {
	for _, c := range [][3]string{
		{"text/html; charset=utf-8", "", " false"}, {"application/ld+json", "inline", " false"}, {"application/pdf", "", " false"}, {"", "", " false"},
		{"application/zip", "", " true"}, {"Text/CSV", "inline; filename=a.csv", "a.csv true"},
		{"text/html", "attachment; filename=my report.txt", "my report.txt true"}, {"text/plain", "Attachment; filename*=UTF-8''%C3%A9.txt", "é.txt true"},
	} {
		e := pausedEvent{Status: 200, NetworkID: "1", Headers: []*fetch.HeaderEntry{{Name: "content-type", Value: c[0]}, {Name: "content-disposition", Value: c[1]}}}
		if name, saved := e.fileName(); fmt.Sprint(name, " ", saved) != c[2] {
			t.Errorf("%q gives %q %t", c, name, saved)
		}
	}
}
