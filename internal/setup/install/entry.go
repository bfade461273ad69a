package install

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
)

// Server is what a host is to run.
type Server struct {
	// Command is an absolute path.
	Command string
	Args    []string
	// Variables are those of the server's settings, for a host that passes on only what is named.
	Variables []string
}

// entry is a server's part of a config, as decoded.
type entry map[string]any

// field is a key of an entry, and a string or a list for it.
type field struct {
	key   string
	value any
}

// sessionVariables let the server show a window, reach the keyring, the proxy and the judge, and find its state.
func sessionVariables() []string {
	return []string{"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS",
		"HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "LEANBROWSER_HOME",
		"LEANBROWSER_JUDGE_KEY", "TYPESAFE_API_KEY", "TYPESAFE_BASE_URL"}
}

// fields returns the keys that are ours to write. Variables that the old entry names stay.
func (s Server) fields(h host, old entry) []field {
	fields := []field{{"command", s.Command}, {"args", s.Args}}
	if h.typed {
		fields = slices.Insert(fields, 0, field{"type", "stdio"})
	}
	if h.stripsVariables {
		named, _ := old["env_vars"].([]any)
		named = slices.Clone(named)
		for _, name := range slices.Concat(sessionVariables(), s.Variables) {
			if !slices.Contains(named, any(name)) {
				named = append(named, name)
			}
		}
		fields = append(fields, field{"env_vars", named})
	}
	return fields
}

func (e entry) with(fields []field) entry {
	changed := entry{}
	maps.Copy(changed, e)
	for _, f := range fields {
		changed[f.key] = f.value
	}
	return changed
}

// hash is the same however a host rewrites the entry: in another order, or with its defaults spelt out.
func (e entry) hash() string {
	e = maps.Clone(e)
	maps.DeleteFunc(e, func(key string, value any) bool {
		return slices.Contains([]string{`type="stdio"`, `env={}`, `enabled=true`, `disabled=false`}, key+"="+canonical(value))
	})
	return hashOf(canonical(e))
}

func (e entry) args() (args []string) {
	_ = json.Unmarshal([]byte(canonical(e["args"])), &args)
	return args
}

// canonical is equal for equal values, whichever syntax they were read from.
func canonical(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func hashOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

func (e entry) disabled() bool { return e["enabled"] == false || e["disabled"] == true }

// remote tells that the entry is for a server at an address. Gemini CLI has a key of its own for that.
func (e entry) remote() bool { return e["url"] != nil || e["httpUrl"] != nil }
