//go:build apps && !linux

package testapps

import "syscall"

func endWithParent(*syscall.SysProcAttr) {}
