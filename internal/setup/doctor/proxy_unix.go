//go:build unix

package doctor

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"time"
)

func systemProxy(ctx context.Context) proxySettings {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	if runtime.GOOS == "darwin" {
		printed, _ := exec.CommandContext(ctx, "/usr/sbin/scutil", "--proxy").Output()
		return macProxy(string(printed))
	}
	if os.Getenv("XDG_CURRENT_DESKTOP") == "" {
		return proxySettings{}
	}
	printed, _ := exec.CommandContext(ctx, "gsettings", "list-recursively", "org.gnome.system.proxy").Output()
	return gnomeProxy(string(printed))
}
