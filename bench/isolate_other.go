//go:build !linux

package main

import "context"

// runIsolated does the work here, since only Linux has network namespaces.
func runIsolated(_ context.Context, work func(isolation string) error) (int, error) {
	return 0, work(flagIsolation)
}
