//go:build unix

package heal

import (
	"os/exec"
	"syscall"
)

// endWithChildren gives a command a process group of its own, which ends as one when it is cancelled.
func endWithChildren(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
