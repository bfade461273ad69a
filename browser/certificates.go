package browser

import (
	"fmt"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

// insecure returns the value for chrome.Config.Insecure, which is nil without Options.Insecure.
func (b *Browser) insecure() func(url string) bool {
	if len(b.options.Insecure) == 0 {
		return nil
	}
	return func(url string) bool { return b.policy.Insecure(destinationOf(url)) }
}

// untrustedCertificate says what is wrong with the host of a URL, and what gets past it.
func untrustedCertificate(url, netError string) string {
	return fmt.Sprintf("its certificate is not trusted (%s); to accept it all the same, start the server with --insecure %s", strings.TrimPrefix(netError, "net::"), destinationName(url))
}

func certificateNotice(refused chrome.Failure) Notice {
	return notice("blocked", "a request to %s failed: %s", destinationName(refused.URL), untrustedCertificate(refused.URL, refused.Error))
}
