//go:build unix

package launch

import (
	"os"
	"os/exec"
	"syscall"
)

// attachPipes gives Chrome its descriptors 3 and 4, and a process group of its own.
func attachPipes(cmd *exec.Cmd, in, out *os.File) {
	cmd.ExtraFiles = []*os.File{in, out}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
}

func killGroup(leader *os.Process) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL)
}
