package install

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Finding is the state of one registration. Err, if set, includes its remedy.
type Finding struct {
	Name, Detail string
	Err          error
}

// Inspect looks at the user's configs, and at those of the projects on record. It runs nothing.
// self is this binary, and checkArgs checks the arguments of a registration that runs it.
func (m Machine) Inspect(self string, checkArgs func(args []string) error) (findings []Finding) {
	stored, err := m.loadManifest()
	if err != nil {
		findings, stored = append(findings, Finding{Name: "hosts", Err: err}), &manifest{}
	}
	hosts := m.hosts(nil)
	for _, i := range stored.Installations {
		if m.Project = i.Project; i.Project != "" && slices.Contains(Hosts(), i.Host) {
			hosts = append(hosts, m.host(i.Host))
		}
	}
	for _, h := range hosts {
		finding := Finding{Name: h.name}
		switch c, err := readConfig(h); {
		case err != nil && stored.find(h) != nil:
			finding.Err = fmt.Errorf("%s cannot be read (%w); mend it", h.config, err)
		case err != nil:
			finding.Detail = fmt.Sprintf("not checked, as %s cannot be read (%v)", h.config, err)
		case c.entry() == nil || c.entry().remote():
			continue
		default:
			again := "leanbrowser-mcp install " + h.name
			if recorded := stored.find(h); recorded != nil && recorded.Project != "" {
				again += " --project in " + recorded.Project
			}
			if finding.Detail, err = inspect(c, self, checkArgs); err != nil {
				finding.Err = fmt.Errorf("%s %w; run %s", h.config, err, again)
			}
		}
		findings = append(findings, finding)
	}
	if len(findings) == 0 {
		return []Finding{{Name: "hosts", Detail: "none has the server in its config; leanbrowser-mcp install adds it"}}
	}
	return findings
}

func inspect(c *config, self string, checkArgs func(args []string) error) (string, error) {
	e := c.entry()
	command, _ := e["command"].(string)
	detail := c.config + " runs " + command
	switch path, err := exec.LookPath(command); {
	case e.disabled():
		return detail + ", but is switched off", nil
	case strings.Contains(command, "${") || (!filepath.IsAbs(command) && strings.ContainsAny(command, `/\`)):
		return detail + ", which only the host can resolve", nil
	case err != nil:
		return "", fmt.Errorf("names %q, which is gone or cannot be run", command)
	case !sameProgram(path, self):
		return detail + ", which is not this binary", nil
	}
	if env, _ := e["env"].(map[string]any); env["LEANBROWSER_HOME"] != nil {
		return detail + ", with a state folder of its own, so its flags were not checked", nil
	}
	if err := checkArgs(e.args()); err != nil {
		return "", fmt.Errorf("has flags with which the server does not start (%w)", err)
	}
	return detail, nil
}
