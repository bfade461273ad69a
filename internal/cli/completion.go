package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/posener/complete"
	"github.com/willabides/kongplete"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/config"
	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/install"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"One of ${enum}. Add the output to ~/.bashrc, ~/.zshrc or ~/.config/fish/config.fish."`
}

// zshScript avoids bashcompinit, which does not split a word at = as bash does.
const zshScript = `(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
_leanbrowser_complete() {
  local -a found=(${(a)"$(COMP_LINE="${(j: :)words[1,CURRENT]}" %s)"})
  compset -P 1 '-*='
  (( $#found )) || { _files; return }
  compadd -S '' -- ${(M)found:#*/}
  compadd -- ${found:#*/}
}
compdef _leanbrowser_complete %s
`

// Run prints lines that make the shell call this program with the line so far in COMP_LINE.
func (c completionCommand) Run() error {
	path, err := os.Executable()
	if err != nil {
		return err
	}
	quoted := func(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
	// The command is read by the shell a second time when it is run.
	script := fmt.Sprintf("complete -o default -C %s %s\n", quoted(quoted(path)), programName)
	switch c.Shell {
	case "zsh":
		script = fmt.Sprintf(zshScript, quoted(path), programName)
	case "fish":
		script = fmt.Sprintf("function __leanbrowser_complete\n    COMP_LINE=(commandline -cp) %s\nend\ncomplete -f -c %s -a '(__leanbrowser_complete)'\n", quoted(path), programName)
	}
	_, err = fmt.Print(script)
	return err
}

// completeLine prints what can follow the line in COMP_LINE. A predictor tag names what an argument may be.
func completeLine(parser *kong.Kong) {
	stored := func(folder, suffix string) complete.Predictor {
		return complete.PredictFunc(func(complete.Args) []string {
			home, err := app.StateFolder()
			if err != nil {
				return nil
			}
			names, _ := store.Names(filepath.Join(home, folder), suffix)
			return names
		})
	}
	var settings []string
	for _, flag := range config.Flags(parser.Model) {
		settings = append(settings, flag.Name)
	}
	kongplete.Complete(parser, kongplete.WithPredictors(map[string]complete.Predictor{
		"host": complete.PredictSet(install.Hosts()...), "group": complete.PredictSet(append(tools.Groups(), "all")...),
		"file": complete.PredictFiles("*"), "setting": complete.PredictSet(settings...),
		"site": stored("sites", ".json"), "secret": stored("secrets", ".json"), "reader": stored("readers", ".json"),
		"flow": complete.PredictOr(stored("flows", ".yaml"), complete.PredictFiles("*.y*ml")),
	}))
}
