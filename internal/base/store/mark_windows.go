package store

import "os"

// markAsDownloaded sets the Mark of the Web, for the internet zone.
func markAsDownloaded(path string) error {
	return os.WriteFile(path+":Zone.Identifier", []byte("[ZoneTransfer]\r\nZoneId=3\r\n"), 0o600)
}
