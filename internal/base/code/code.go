// Package code declares the error codes, each once, and the error that carries one.
// docs/tools.md gives their meanings.
package code

// The codes of a request's form.
const (
	InvalidJSON        = "invalid_json"
	InvalidRequest     = "invalid_request"
	LineTooLarge       = "line_too_large"
	UnsupportedVersion = "unsupported_version"
	MethodNotFound     = "method_not_found"
	InvalidParams      = "invalid_params"
)

// The codes of policy.
const (
	InvalidURL         = "invalid_url"
	SchemeBlocked      = "url_scheme_blocked"
	CredentialsBlocked = "url_credentials_blocked"
	NetworkBlocked     = "network_blocked"
	NotPermitted       = "not_permitted"
)

// The codes of a step.
const (
	TabNotFound       = "tab_not_found"
	SnapshotRequired  = "snapshot_required"
	StaleSnapshot     = "stale_snapshot"
	StaleRef          = "stale_ref"
	NotFound          = "not_found"
	Ambiguous         = "ambiguous"
	NotActionable     = "not_actionable"
	NavigationFailed  = "navigation_failed"
	DialogOpen        = "dialog_open"
	ValueRejected     = "value_rejected"
	ExpectationFailed = "expectation_failed"
	RepeatedAction    = "repeated_action"
	Timeout           = "timeout"
	WaitingForPerson  = "waiting_for_person"
)

// The codes of the browser and the server.
const (
	LaunchFailed   = "browser_launch_failed"
	BrowserClosed  = "browser_closed"
	BrowserCrashed = "browser_crashed"
	Internal       = "internal_error"
)

// The codes of the features.
const (
	SearchNotConfigured = "search_not_configured"
	SearchJSONDisabled  = "search_json_disabled"
	SearchEnginesFailed = "search_engines_failed"
	SearchFailed        = "search_failed"
	ReaderBroken        = "reader_broken"
	NoJudge             = "no_judge"
	JudgeFailed         = "judge_failed"
)

// The codes that only a command gives.
const (
	Interrupted = "interrupted"
	CheckFailed = "check_failed"
)
