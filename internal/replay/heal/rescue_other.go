//go:build !unix

package heal

import "os/exec"

// endWithChildren leaves a command as it is: here only the program itself is ended.
func endWithChildren(*exec.Cmd) {}
