package launch

import (
	"fmt"

	"golang.org/x/sys/windows/registry"
)

// policiesOf reads what group policy has set, the weightiest first.
func policiesOf(v vendor) []policyFile {
	path := `SOFTWARE\Policies\` + v.windows
	return []policyFile{{`HKLM\` + path, valuesAt(registry.LOCAL_MACHINE, path)}, {`HKCU\` + path, valuesAt(registry.CURRENT_USER, path)}}
}

// valuesAt returns a key's strings and numbers.
func valuesAt(root registry.Key, path string) map[string]any {
	key, err := registry.OpenKey(root, path, registry.QUERY_VALUE)
	if err != nil {
		return nil
	}
	defer key.Close()
	values := map[string]any{}
	names, _ := key.ReadValueNames(0)
	for _, name := range names {
		if text, _, err := key.GetStringValue(name); err == nil {
			values[name] = text
		} else if number, _, err := key.GetIntegerValue(name); err == nil {
			values[name] = number
		}
	}
	return values
}

// Platform is this system's name and version, as Chrome's client hints give them.
func Platform() (name, version string) {
	contract, _ := valuesAt(registry.LOCAL_MACHINE, `SOFTWARE\Microsoft\WindowsRuntime\WellKnownContracts`)["Windows.Foundation.UniversalApiContract"].(uint64)
	return "Windows", fmt.Sprintf("%d.%d.0", contract>>16, contract&0xffff)
}
