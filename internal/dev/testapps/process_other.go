//go:build unix && !linux

package testapps

import "syscall"

func endWithParent(*syscall.SysProcAttr) {}
