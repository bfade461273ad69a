//go:build unix

package cli

import (
	"io"
	"os"
	"syscall"
)

// endWithLauncher turns the death of the npm package's launcher into a hangup. The launcher
// passes on every signal that it can catch; for SIGKILL it holds a pipe open, which then closes.
func endWithLauncher() {
	const variable, pipe = "LEANBROWSER_LAUNCHER_PIPE", 3
	if os.Getenv(variable) == "" {
		return
	}
	// What we start, such as a shell session's server, is meant to outlive the launcher.
	_ = os.Unsetenv(variable)
	syscall.CloseOnExec(pipe)
	go func() {
		_, _ = io.Copy(io.Discard, os.NewFile(pipe, "launcher"))
		_ = syscall.Kill(os.Getpid(), syscall.SIGHUP)
	}()
}
