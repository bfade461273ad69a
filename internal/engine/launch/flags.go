package launch

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
)

// Sandboxed tells whether Chrome's sandbox is on. Chrome refuses it to root.
func Sandboxed() bool { return os.Geteuid() != 0 }

var disabledFeatures = []string{
	// These make Chrome call home, or connect where nobody asked it to.
	"NetworkTimeServiceQuerying", "OptimizationHints", "OptimizationGuideModelDownloading", "AutofillServerCommunication",
	"CertificateTransparencyComponentUpdater", "Translate", "MediaRouter", "DialMediaRouteProvider", "HttpsUpgrades",
	"HttpsFirstBalancedModeAutoEnable", "LensOverlay", "AimEnabled", "AimServerEligibilityEnabled", "PreconnectToSearch",
	// A page kept frozen or loaded ahead would change documents without the usual events.
	"BackForwardCache", "Prerender2",
	// These hold back input, or the old picture, after a navigation.
	"PaintHolding", "DeferRendererTasksAfterInput",
	// Each window would start renderers for its own toolbar and address bar, a fifth of the time to the first page.
	"WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "PreloadTopChromeWebUI", "InitialWebUI", "WebUIReloadButton",
	// The gate decides what is local; Chrome would ask a user who is not there.
	"LocalNetworkAccessChecks",
	// Edge would sign a new profile in with the system's account, or demand that.
	"msImplicitSignin", "msForceBrowserSignIn",
}

// unseenWriters send requests that no interception sees, so they are off while writes are guarded.
var unseenWriters = []string{"Reporting", "NetworkErrorLogging", "BackgroundFetch", "FedCm", "DeviceBoundSessions"}

// systemFlags and systemFeatures are added, and switched off, on one system.
var (
	systemFlags = map[string][]string{
		// An administrator's Chrome, and Edge, would start themselves anew and drop the pipe.
		"windows": {"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"},
		"darwin":  {"--disable-edgeupdater"},
	}
	systemFeatures = map[string][]string{
		// Each start would clone the application, and a kill leave the clone behind. Edge would register itself with the system.
		"darwin": {"MacAppCodeSignClone", "msEdgeUpdateLaunchServicesPreferredVersion"},
	}
)

// gateHost is Chrome's name for the gates' address, and the only name or address that it can connect to. So whatever
// a policy, a PAC file or an extension sends past the gate, at the start or later, gets nowhere. No page can guess it.
var gateHost = sync.OnceValue(func() string { return strings.ToLower(rand.Text()) + ".invalid" })

// GateProxy is the proxy setting that sends every connection through the gate, loopback too.
func (o Options) GateProxy() (server, bypass string) {
	proxyAt := func(address string) string {
		_, port, _ := net.SplitHostPort(address)
		return "socks5://" + net.JoinHostPort(gateHost(), port)
	}
	if server = proxyAt(o.Gate); o.SocketGate != "" {
		// Chrome sends WebSockets to the proxy that is named for no scheme.
		server = fmt.Sprintf("http=%s;https=%[1]s;socks=%s", server, proxyAt(o.SocketGate))
	}
	return server, "<-loopback>"
}

// GateFlags send every connection through a gate. Chrome then connects to nothing else, and sends no UDP.
func GateFlags(gate string) []string { return Options{Gate: gate}.gateFlags() }

func (o Options) gateFlags() []string {
	server, bypass := o.GateProxy()
	return []string{
		"--proxy-server=" + server, "--proxy-bypass-list=" + bypass,
		"--host-resolver-rules=MAP " + gateHost() + " 127.0.0.1 , MAP * ~NOTFOUND", "--disable-quic",
		"--webrtc-ip-handling-policy=disable_non_proxied_udp", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
	}
}

func arguments(o Options, profile, goos string) []string {
	// Else Chrome crashes when its blocklist stops a frame that was redirected to another scheme.
	features := "IsolateSubframeErrorPages"
	if o.WebMCP {
		features += ",WebMCP"
	}
	disabled := strings.Join(slices.Concat(disabledFeatures, systemFeatures[goos]), ",")
	if o.SocketGate != "" {
		disabled += "," + strings.Join(unseenWriters, ",")
	}
	if o.ManyContexts {
		// The renderer that Chrome starts ahead serves one context, and would be thrown away for the next.
		disabled += ",SpareRendererForSitePerProcess"
	}
	args := []string{
		"--remote-debugging-pipe", "--user-data-dir=" + profile, "--no-startup-window",
		fmt.Sprintf("--window-size=%d,%d", o.Width, o.Height+150),

		// An idle browser connects to nothing.
		"--disable-background-networking", "--disable-component-update", "--component-updater=url-source=http://" + Nowhere,
		"--disable-sync", "--disable-domain-reliability", "--disable-client-side-phishing-detection", "--no-pings",
		"--disable-breakpad", "--disable-crash-reporter", "--metrics-recording-only", "--disable-field-trial-config",
		"--gaia-url=http://" + Nowhere, "--gcm-checkin-url=http://" + Nowhere,
		"--disable-features=" + disabled,
		"--enable-features=" + features,

		// Nothing waits for a person.
		"--no-first-run", "--no-default-browser-check", "--disable-search-engine-choice-screen", "--disable-default-apps",
		"--disable-extensions", "--disable-component-extensions-with-background-pages", "--disable-hang-monitor",
		"--disable-prompt-on-repost", "--deny-permission-prompts",
		"--password-store=basic", "--use-mock-keychain", "--disable-auto-reload",

		// A tab in the background runs like the one in front.
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
		"--disable-ipc-flooding-protection", "--allow-pre-commit-input", "--disable-smooth-scrolling", "--force-color-profile=srgb",
	}
	args = append(args, systemFlags[goos]...)
	args = append(args, o.gateFlags()...)
	if !o.Headed {
		args = append(args, "--headless", "--hide-scrollbars", "--mute-audio", "--disable-gpu",
			// With no mouse attached Chrome would tell pages that it cannot hover.
			"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	}
	if o.UserAgent != "" {
		args = append(args, "--user-agent="+o.UserAgent)
	}
	if o.OpenPort {
		args = append(args, "--remote-debugging-port=0")
	}
	if !Sandboxed() {
		args = append(args, "--no-sandbox")
	}
	return args
}

// Nowhere is given to the services of Chrome that cannot be switched off.
// Port 1 is one that Chrome refuses to connect to, so they never reach the gate.
const Nowhere = "nowhere.invalid:1"
