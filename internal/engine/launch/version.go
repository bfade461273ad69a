package launch

import (
	"fmt"
	"strings"
)

// oldest is the first Chrome with all that the page script uses. The latest of that is URL.parse.
const oldest = 126

// CheckVersion refuses a product, such as "Chrome/120.0.6099.71", that is too old.
func CheckVersion(product string) error {
	var major int
	_, version, _ := strings.Cut(product, "/")
	if _, err := fmt.Sscanf(version, "%d.", &major); err == nil && major < oldest {
		return fmt.Errorf("it is version %d, and %d or later is needed; update it", major, oldest)
	}
	return nil
}
