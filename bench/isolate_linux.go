package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// isolatedVar tells the copy of this program that it is inside the namespace.
const isolatedVar = "LEANBENCH_ISOLATED"

// runIsolated does the work in a copy of this process whose network namespace
// holds only loopback, and returns the copy's exit code. Where the system has
// no namespace to give, it does the work here. work is told which it was.
func runIsolated(ctx context.Context, work func(isolation string) error) (int, error) {
	if os.Getenv(isolatedVar) != "" {
		if err := raiseLoopback(); err != nil {
			return 0, fmt.Errorf("bringing up loopback in the network namespace: %w", err)
		}
		return 0, work("a network namespace that holds only loopback")
	}
	cmd := exec.CommandContext(ctx, "/proc/self/exe", os.Args[1:]...)
	cmd.Env = append(os.Environ(), isolatedVar+"=1")
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	// The copy has servers to close, so it is asked to stop and not killed.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	if os.Geteuid() != 0 {
		if userNamespacesArePowerless() {
			log.Print("No network namespace: AppArmor restricts them.")
			return 0, work(flagIsolation)
		}
		cmd.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		// The user stays the same and is not made root, as whom Gitea would not run.
		cmd.SysProcAttr.AmbientCaps = []uintptr{unix.CAP_NET_ADMIN}
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{ContainerID: os.Geteuid(), HostID: os.Geteuid(), Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{ContainerID: os.Getegid(), HostID: os.Getegid(), Size: 1}}
	}
	if err := cmd.Start(); err != nil {
		log.Printf("No network namespace: %v.", err)
		return 0, work(flagIsolation)
	}
	err := cmd.Wait()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return exit.ExitCode(), nil
	}
	return 0, err
}

// Ubuntu lets anyone make a user namespace, but not raise an interface in it.
func userNamespacesArePowerless() bool {
	setting, _ := os.ReadFile("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
	return string(setting) == "1\n"
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(socket) }()
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
