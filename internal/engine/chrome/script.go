package chrome

import (
	"crypto/rand"
	"embed"
	"io/fs"
	"strings"
	"sync"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/launch"
)

//go:embed script/*.js pagehook/*.js attachhook/*.js pdfviewer/*.js inspector/*.js valuescript/*.js handover/*.js
var modules embed.FS

// scripts are the page script, which yields its API, the hook for the page's own world,
// the further hook of an attached Chrome with the name of its binding, and the script of a Handover.
var scripts = sync.OnceValue(func() (s struct{ page, hook, attachHook, binding, handover string }) {
	s.binding = "_" + rand.Text()
	s.attachHook = strings.NewReplacer("__BINDING__", s.binding, "__SOURCES__", strings.Join(launch.ShownSchemes, ": ")+":").
		Replace("(() => {'use strict';\n" + bundle("attachhook") + "})()")
	channel := strings.NewReplacer("__CHANNEL__", rand.Text(), "__BINDING__", s.binding, "__SCHEMES__", strings.Join(ownSchemes, " "))
	s.page = channel.Replace("(() => {'use strict';\n" + bundle("script") + "return api;})()")
	s.hook = channel.Replace("(() => {'use strict';\n" + bundle("pagehook") + "})()")
	s.handover = channel.Replace("(() => {'use strict';\n" + bundle("handover") + "})()")
	return s
})

// bundle joins a folder's modules into one scope, main.js last. That needs no
// build step, and asks three things of them: imports on one line each, top-level
// names that are unique, and no use of an import while a module loads.
func bundle(folder string) string {
	var parts, entry strings.Builder
	paths, _ := fs.Glob(modules, folder+"/*.js")
	for _, path := range paths {
		out := &parts
		if strings.HasSuffix(path, "/main.js") {
			out = &entry
		}
		source, _ := modules.ReadFile(path)
		writeCode(out, string(source))
	}
	return parts.String() + entry.String()
}

// writeCode leaves out a module's imports and exports, and the comments that begin a line, since each document is sent the script anew.
func writeCode(out *strings.Builder, source string) {
	for source != "" {
		if source = strings.TrimLeft(source, " \n"); strings.HasPrefix(source, "/**") {
			_, source, _ = strings.Cut(source, "*/")
			continue
		}
		var line string
		if line, source, _ = strings.Cut(source, "\n"); !strings.HasPrefix(line, "import ") && !strings.HasPrefix(line, "export {") && !strings.HasPrefix(line, "//") {
			out.WriteString(strings.TrimPrefix(line, "export "))
			out.WriteByte('\n')
		}
	}
}
