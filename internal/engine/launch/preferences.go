package launch

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"os"
	"path/filepath"
	"strconv"

	"github.com/rogpeppe/go-internal/robustio"
)

// preferences switch off, in a new profile, what no flag does.
const preferences = `{"credentials_enable_service":false,"profile":{"password_manager_enabled":false,"password_manager_leak_detection":false},` +
	`"autofill":{"profile_enabled":false,"credit_card_enabled":false},"net":{"network_prediction_options":2},"safebrowsing":{"enabled":false},` +
	`"alternate_error_pages":{"enabled":false},"search":{"suggest_enabled":false},"signin":{"allowed":false,"allowed_on_next_startup":false},` +
	`"browser":{"enable_spellchecking":false},"spellcheck":{"dictionaries":[],"dictionary":""},"translate":{"enabled":false}}`

// writePreferences readies a profile, new or kept, for a run.
func writePreferences(profile string, attended bool, goos string) error {
	// With no scheme of authentication, Chrome never prompts for an HTTP login: see chrome/http_login.go.
	schemes := ""
	if attended {
		schemes = "basic,digest,ntlm,negotiate"
	}
	state := sections{"auth": {"schemes": schemes}}
	if goos == "windows" {
		// Chrome finds out whether the account's password is blank by logging on with none, and enough
		// failures lock the account. It does not try while its answer is newer than the password.
		state["password_manager"] = map[string]any{"os_password_blank": false, "os_password_last_changed": strconv.FormatInt(math.MaxInt64, 10)}
	}
	return cmp.Or(
		amend(filepath.Join(profile, "Default", "Preferences"), preferences, sections{"policy": schemePolicy()}),
		amend(filepath.Join(profile, "Local State"), "{}", state))
}

// sections are settings, by the first part of their names.
type sections map[string]map[string]any

// amend sets values in a file of Chrome's settings. Like Chrome, it starts afresh from a file that it cannot read.
func amend(path, fresh string, changes sections) (err error) {
	var all map[string]json.RawMessage
	if kept, err := os.ReadFile(path); err != nil || json.Unmarshal(kept, &all) != nil || all == nil {
		if err := json.Unmarshal([]byte(fresh), &all); err != nil {
			return err
		}
	}
	for section, values := range changes {
		var settings map[string]any
		if json.Unmarshal(all[section], &settings) != nil || settings == nil {
			settings = map[string]any{}
		}
		maps.Copy(settings, values)
		if all[section], err = json.Marshal(settings); err != nil {
			return err
		}
	}
	text, err := json.Marshal(all)
	if err == nil {
		err = os.WriteFile(path+".new", text, 0o600)
	}
	if err != nil {
		return err
	}
	return robustio.Rename(path+".new", path)
}

// ShownSchemes are those that a page, or Chrome's PDF viewer, can be loaded from.
var ShownSchemes = []string{"http", "https", "about", "blob", "data", "chrome-extension"}

// schemePolicy is the part of a profile's preferences that blocks every other scheme.
func schemePolicy() map[string]any {
	var allowed []string
	for _, scheme := range ShownSchemes {
		allowed = append(allowed, scheme+":*")
	}
	return map[string]any{"url_blocklist": []string{"*"}, "url_allowlist": allowed}
}
