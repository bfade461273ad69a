package store

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

// markAsDownloaded sets the quarantine attribute: the flags of a download that no one has approved, its time, and who saved it.
func markAsDownloaded(path string) error {
	return unix.Setxattr(path, "com.apple.quarantine", fmt.Appendf(nil, "0081;%08x;leanbrowser-mcp;", time.Now().Unix()), 0)
}
