package doctor

import (
	"context"

	"golang.org/x/sys/windows/registry"
)

func systemProxy(context.Context) proxySettings {
	key, err := registry.OpenKey(registry.CURRENT_USER, `Software\Microsoft\Windows\CurrentVersion\Internet Settings`, registry.QUERY_VALUE)
	if err != nil {
		return proxySettings{}
	}
	defer key.Close()
	text := func(name string) string {
		value, _, _ := key.GetStringValue(name)
		return value
	}
	enabled, _, _ := key.GetIntegerValue("ProxyEnable")
	return windowsProxy(enabled != 0, text("ProxyServer"), text("ProxyOverride"), text("AutoConfigURL"))
}
