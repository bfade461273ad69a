package shell

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached gives a server a console of its own, with no window, so that it outlives the command's.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}
