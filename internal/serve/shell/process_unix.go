//go:build unix

package shell

import "syscall"

// detached keeps a server from the signals of the terminal and of the command that started it.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
