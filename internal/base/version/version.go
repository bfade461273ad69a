// Package version tells which build this is.
package version

import "runtime/debug"

// stamped is set by the linker in the builds of make dist.
var stamped string

// String is the version of a packaged build, else the module's as Go stamped it, or "devel".
func String() string {
	if stamped != "" {
		return stamped
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
