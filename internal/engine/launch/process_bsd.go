//go:build unix && !linux

package launch

import "syscall"

// dieWithParent has nothing to set here: Chrome ends by itself when its pipe closes.
func dieWithParent(*syscall.SysProcAttr) {}
