// Package testapps starts real web applications for end-to-end tests and the
// benchmark: Gitea, JupyterLab, DokuWiki, Node-RED, WordPress and code-server. Each gets
// a free loopback port and a temporary folder, and is configured to contact nothing outside.
//
// scripts/install-apps.sh installs them. The tests that need them have the build
// tag "apps", and "make test-apps" sees to both.
package testapps
