package launch

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
)

// preferences switch off, in a new profile, what no flag does.
const preferences = `{"credentials_enable_service":false,"profile":{"password_manager_enabled":false,"password_manager_leak_detection":false},` +
	`"autofill":{"profile_enabled":false,"credit_card_enabled":false},"net":{"network_prediction_options":2},"safebrowsing":{"enabled":false},` +
	`"alternate_error_pages":{"enabled":false},"search":{"suggest_enabled":false},"signin":{"allowed":false,"allowed_on_next_startup":false},` +
	`"browser":{"enable_spellchecking":false},"spellcheck":{"dictionaries":[],"dictionary":""},"translate":{"enabled":false}}`

// writePreferences readies a profile, new or kept, for a run.
func writePreferences(profile string, attended bool) error {
	// With no scheme of authentication, Chrome never prompts for an HTTP login: see chrome/http_login.go.
	schemes := ""
	if attended {
		schemes = "basic,digest,ntlm,negotiate"
	}
	return cmp.Or(
		amend(filepath.Join(profile, "Default", "Preferences"), preferences, "policy", schemePolicy()),
		amend(filepath.Join(profile, "Local State"), "{}", "auth", map[string]any{"schemes": schemes}))
}

// amend sets values in one section of a file of Chrome's settings. Like Chrome, it starts afresh from a file that it cannot read.
func amend(path, fresh, section string, values map[string]any) (err error) {
	var all map[string]json.RawMessage
	if kept, err := os.ReadFile(path); err != nil || json.Unmarshal(kept, &all) != nil || all == nil {
		if err := json.Unmarshal([]byte(fresh), &all); err != nil {
			return err
		}
	}
	var settings map[string]any
	if json.Unmarshal(all[section], &settings) != nil || settings == nil {
		settings = map[string]any{}
	}
	maps.Copy(settings, values)
	if all[section], err = json.Marshal(settings); err != nil {
		return err
	}
	text, err := json.Marshal(all)
	if err == nil {
		err = os.WriteFile(path+".new", text, 0o600)
	}
	if err != nil {
		return err
	}
	return os.Rename(path+".new", path)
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
