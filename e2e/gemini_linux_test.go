//go:build apps

package e2e

import (
	"path/filepath"
	"testing"
)

func TestAppGeminiConnectsToTheInstalledServer(t *testing.T) {
	offline(t, func() {
		s := newSandbox(t)
		s = s.with("GEMINI_CLI_HOME="+filepath.Join(s.root, "gemini"), "GEMINI_CLI_TRUST_WORKSPACE=true")
		installWrite(t, filepath.Join(s.root, "gemini/.gemini/settings.json"), "{\n  // mine\n  \"privacy\": {\"usageStatisticsEnabled\": false}\n}\n", 0o600)
		gemini := func(args ...string) string {
			done := s.runProgram(hostTool(t, "gemini"), "", args...)
			return done.stdout + done.stderr
		}
		s.installExits(0, "install", "gemini")
		wantText(t, gemini("mcp", "list"), "leanbrowser: "+binary(t)+" mcp --tools flows (stdio) - Connected")
		wantText(t, gemini("skills", "list"), ".agents/skills/leanbrowser/SKILL.md")

		// Gemini CLI writes the file anew, which is no edit of ours.
		gemini("mcp", "add", "--scope", "user", "other", "true")
		wantText(t, s.installExits(0, "uninstall", "gemini"), "removed    server")
		left := gemini("mcp", "list")
		wantText(t, left, "other")
		wantNoText(t, left, "leanbrowser")
	})
}
