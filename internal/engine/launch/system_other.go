//go:build !darwin && !windows

package launch

// policiesOf reads the mandatory policies, the weightiest first.
func policiesOf(v vendor) (files []policyFile) {
	for _, dir := range v.linux {
		files = append(files, jsonPolicies(dir+"/policies/managed")...)
	}
	return files
}

// Platform is this system's name and version, as Chrome's client hints give them.
func Platform() (name, version string) { return "Linux", "" }
