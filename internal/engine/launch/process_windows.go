package launch

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// attachPipes passes the pipe's handles by number. Chrome ends by itself when they close.
func attachPipes(cmd *exec.Cmd, in, out *os.File) {
	handles := []syscall.Handle{syscall.Handle(in.Fd()), syscall.Handle(out.Fd())}
	for _, handle := range handles {
		_ = syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles}
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]))
}

// killGroup needs only the leader: Chrome keeps its helpers in a job that ends with it.
func killGroup(leader *os.Process) {
	_ = leader.Kill()
}
