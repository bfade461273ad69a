package browser

import (
	"maps"
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/extract/pdf"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/gate"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/launch"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// Capabilities is what this Browser may and may not do.
type Capabilities struct {
	Schema    string   `json:"schema"`
	Authority string   `json:"authority"`
	Allow     []string `json:"allow"`
	Only      []string `json:"only"`
	Deny      []string `json:"deny"`
	// Approved are the destinations that a person has opened.
	Approved []string `json:"approved,omitempty"`
	// Insecure are the destinations from which any certificate is accepted.
	Insecure []string `json:"insecure"`
	// ReadOnly are those that are sent no write, and Confirm those that are sent one only if a person agrees.
	ReadOnly []string `json:"read_only"`
	Confirm  []string `json:"confirm"`
	// Proxy is the upstream proxy, without credentials.
	Proxy string `json:"proxy"`
	// AddressPinned means that each connection goes to the very address that
	// was checked. Through a proxy it does not: the proxy resolves the name again.
	AddressPinned bool `json:"address_pinned"`
	// Attached is set when the browser is someone else's. Sandbox and Headed are then not known, and false.
	Attached *Attached `json:"attached,omitempty"`
	// Diagnostics means that Inspect works.
	Diagnostics bool `json:"diagnostics"`
	// Version is that of Chrome while it is running, and empty otherwise.
	Version  string `json:"browser_version"`
	Sandbox  bool   `json:"sandbox"`
	Headed   bool   `json:"headed"`
	Viewport [2]int `json:"viewport"`
	Profile  string `json:"profile"`
	// Site is the address that a saved login is for, if there is one.
	Site string `json:"site,omitempty"`
	// Jars are the values of as that start with a saved login.
	Jars        []string `json:"jars,omitempty"`
	StateDir    string   `json:"state_dir"`
	UploadDir   string   `json:"upload_dir"`
	DownloadDir string   `json:"download_dir"`
	// Redact is "standard" or "strict".
	Redact      string           `json:"redact"`
	Guards      bool             `json:"guards"`
	Limits      map[string]int64 `json:"limits"`
	Unsupported []string         `json:"unsupported"`
	// Secrets are those that a type step can name. SecretsError says why they could not be listed.
	Secrets      []SecretName `json:"secrets"`
	SecretsError string       `json:"secrets_error,omitempty"`
}

// Capabilities starts nothing.
func (b *Browser) Capabilities() *Capabilities {
	o := b.options
	c := &Capabilities{
		Schema: "leanbrowser-capabilities/1", Authority: string(b.policy.Authority()),
		Allow: append([]string{}, o.Allow...), Only: append([]string{}, o.Only...), Deny: append([]string{}, o.Deny...), Insecure: append([]string{}, o.Insecure...),
		ReadOnly: append([]string{}, o.ReadOnly...), Confirm: append([]string{}, o.Confirm...),
		Proxy: b.upstream.String(), AddressPinned: b.upstream == nil, Sandbox: launch.Sandboxed(),
		Headed: o.Headed, Viewport: [2]int{o.Width, o.Height}, Profile: o.Profile, Site: b.safeURL(o.Site), Jars: slices.Sorted(maps.Keys(o.Jars)), StateDir: o.Home,
		UploadDir: o.UploadDir, DownloadDir: o.DownloadDir, Redact: "standard", Guards: o.Guards, Diagnostics: o.Diagnostics,
		Limits: map[string]int64{
			"batch_steps": maxSteps, "max_chars": snapshot.MaxBudget, "text_bytes": maxTextBytes, "timeout_ms": maxTimeoutMS,
			"snapshots": keptSnapshots, "jars": maxJars, "tabs": chrome.MaxTabs, "frames": chrome.MaxFrames, "dialogs": chrome.MaxDialogs,
			"connections": gate.MaxConnections, "pdf_bytes": pdf.MaxBytes, "download_bytes": chrome.MaxDownloadBytes,
		},
		Unsupported: []string{"javascript", "raw_cdp", "pdf_scans", "webrtc_udp"},
	}
	if len(o.Insecure) == 0 {
		c.Unsupported = append(c.Unsupported, "untrusted_certificates")
	}
	for _, approval := range b.policy.Approved() {
		c.Approved = append(c.Approved, approval.Destination())
	}
	c.Secrets, c.SecretsError = b.secretNames()
	if o.RedactStrict {
		c.Redact = "strict"
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	var live *chrome.Browser
	if b.session != nil && b.session.chrome.Err() == nil {
		live, c.Version = b.session.chrome, b.session.chrome.Version
	}
	if b.attached != nil {
		b.describeAttachment(c, live)
	}
	return c
}
