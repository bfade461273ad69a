// Package testapps starts real web applications for end-to-end tests: Gitea,
// JupyterLab, DokuWiki, Node-RED, WordPress and code-server. Each gets a free
// loopback port and a temporary folder, and is configured to contact nothing outside.
//
// The package needs the build tag "apps", and the applications that
// scripts/install-apps.sh installs. "make test-apps" sees to both.
package testapps
