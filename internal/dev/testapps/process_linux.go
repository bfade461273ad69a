package testapps

import "syscall"

// endWithParent covers the exits that skip cleanup, such as a test's time-out.
func endWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGTERM }
