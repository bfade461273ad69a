//go:build unix

package testapps

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
)

const nodeREDConfig = `module.exports = {
  uiHost: '127.0.0.1',
  uiPort: %s,
  flowFile: 'flows.json',
  credentialSecret: false,
  telemetry: {enabled: false, updateNotification: false},
  editorTheme: {palette: {catalogues: []}},
};
`

// A NodeREDApp is a running Node-RED with no flows and no login.
type NodeREDApp struct {
	URL string // of the editor, with no trailing slash
}

// A RedNode is a deployed node, or the tab that holds some.
type RedNode struct {
	ID, Type, Name string
	// Payload, PayloadType and Repeat (in seconds) are an inject node's.
	Payload, PayloadType, Repeat string
	// Wires are the ids that each output leads to.
	Wires [][]string
}

// NodeRED starts Node-RED, and stops it at cleanup.
func NodeRED(t T) *NodeREDApp {
	t.Helper()
	s := newSite(t, "node-red")
	app := &NodeREDApp{URL: "http://" + s.addr()}

	program := s.installed(filepath.Join(s.cache, "node-red", "node_modules", "node-red", "red.js"))
	config := s.write("settings.js", fmt.Sprintf(nodeREDConfig, s.port))
	s.serve(s.command(s.onPath("node"), program, "-u", s.dir, "-s", config), app.URL+"/flows")
	return app
}

// Flows returns what has been deployed.
func (a *NodeREDApp) Flows() (nodes []RedNode, err error) {
	req, err := http.NewRequest(http.MethodGet, a.URL+"/flows", nil)
	if err != nil {
		return nil, err
	}
	body, err := fetch(req)
	if err == nil {
		err = json.Unmarshal(body, &nodes)
	}
	return nodes, err
}
