package cli

import (
	"errors"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
)

type attachFlags struct {
	CDPURL    string   `name:"cdp-url" env:"LEANBROWSER_CDP_URL" group:"Browser" secret:"" placeholder:"URL" help:"Use the Chrome that is running at this http(s) or ws(s) address, in place of starting one. Less is enforced; doctor says what."`
	CDPHeader []string `name:"cdp-header" env:"LEANBROWSER_CDP_HEADER" group:"Browser" secret:"" sep:"none" placeholder:"'NAME: VALUE'" help:"Send this header to --cdp-url. Repeatable; the variable takes one a line."`
	ShareTabs bool     `env:"LEANBROWSER_SHARE_TABS" group:"Browser" help:"With --cdp-url, also list and use the tabs that the browser's owner has opened."`
}

func addAttachment(f *flags, k *kit) error {
	a := f.AttachFlags
	if a.CDPURL == "" {
		if a.ShareTabs || len(a.CDPHeader) > 0 {
			return usageError{errors.New("--cdp-header and --share-tabs need --cdp-url, which names the running browser")}
		}
		return nil
	}
	k.options.Attach = &browser.Attachment{URL: a.CDPURL, ShareTabs: a.ShareTabs}
	for line := range strings.Lines(strings.Join(a.CDPHeader, "\n")) {
		if line = strings.TrimSpace(line); line != "" {
			k.options.Attach.Headers = append(k.options.Attach.Headers, line)
		}
	}
	return nil
}
