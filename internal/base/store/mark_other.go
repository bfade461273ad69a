//go:build !darwin && !windows

package store

// markAsDownloaded has no mark to set here.
func markAsDownloaded(string) error { return nil }
