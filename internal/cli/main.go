// Package cli is the command line: flags, help and printing. What the commands do is in package app.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lines"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/version"
	"github.com/leanbrowser/leanbrowser-mcp/internal/person"
)

// commands are in the order of help, the everyday ones first.
type commands struct {
	Settings    app.Settings     `embed:""`
	VersionFlag kong.VersionFlag `name:"version" hidden:""`

	Install installCommand `cmd:"" group:"Start here" example:"install codex -- --allow localhost:3000" help:"Register this binary with your agents, and give them the skill. With --dev they can reach localhost. Flags after -- are the server's."`
	Doctor  doctorCommand  `cmd:"" group:"Start here" example:"doctor" help:"Check the browser, the gate, the key and the hosts, and say what is wrong."`

	Do      doCommand      `cmd:"" group:"Browse" example:"do click 'Add to cart' near=Teapot" help:"Do one step, or a batch from standard input, in a browser that stays open. The first command's settings last until 'session close'."`
	Session sessionCommand `cmd:"" group:"Browse" help:"List and close the sessions of 'do'."`
	Observe observeCommand `cmd:"" group:"Browse" example:"observe example.com --query pricing" help:"Print a page as an agent sees it."`
	Extract extractCommand `cmd:"" group:"Browse" example:"extract example.com --format links" help:"Print the content of pages as Markdown, text, HTML, links or tables."`
	Watch   watchCommand   `cmd:"" group:"Browse" example:"watch" help:"Serve a page on 127.0.0.1 that shows running browsers live. There you take over a tab, and answer questions."`

	Flow   flowCommand   `cmd:"" group:"Repeat a job, with no model" help:"Replay a recorded task with no model."`
	Read   readCommand   `cmd:"" group:"Repeat a job, with no model" help:"Print the rows that a saved reader finds." example:"read issues --param state=closed --csv"`
	Reader readerCommand `cmd:"" group:"Repeat a job, with no model" help:"Manage the readers that browser_extract has saved." example:"reader list"`

	Site   siteCommand   `cmd:"" group:"Sign in" help:"Name the sites that you sign in to."`
	Login  loginCommand  `cmd:"" group:"Sign in" example:"login shop --as buyer" help:"Open a window to sign in to a site, and save its cookies and local storage."`
	Secret secretCommand `cmd:"" group:"Sign in" help:"Store passwords that an agent can type but never see."`

	Goal  runCommand   `cmd:"" group:"Reach a goal with a small model" name:"run" example:"run --goal \"Start a trial of the Team plan\" --url example.com --input email=ada@example.com" help:"Reach a goal: a small judge chooses each step, and code keeps control."`
	Model modelCommand `cmd:"" group:"Reach a goal with a small model" help:"Run a judge on this machine."`
	Judge judgeCommand `cmd:"" group:"Reach a goal with a small model" example:"judge \"Is this about billing?\" --state \"I was charged twice\"" help:"Put a yes-or-no question, a scale or a whole request to the judge."`
	Pick  pickCommand  `cmd:"" group:"Reach a goal with a small model" example:"pick \"Which team?\" billing support --state \"I was charged twice\"" help:"Have the judge choose one of some options."`
	Check checkCommand `cmd:"" group:"Reach a goal with a small model" example:"check \"The Team plan has a free trial\" --url example.com/pricing" help:"Ask the judge whether a page's text supports a claim. With no claim, count how it pushes, overstates and hedges."`

	Dashboard dashboardCommand `cmd:"" group:"See costs and failures" example:"dashboard --port 7420" help:"Serve a page on 127.0.0.1 with costs, failures, flows, goals, the judge, doctor and the settings."`
	Stats     statsCommand     `cmd:"" group:"See costs and failures" example:"stats --since 7d" help:"Sum up the journal: calls, times, sizes and failures, and what would save most."`
	Measure   measureCommand   `cmd:"" group:"See costs and failures" example:"measure --since 30d" help:"Show what browser steps cost in Claude Code's transcripts, by server and model."`

	MCP   mcpCommand   `cmd:"" group:"Serve an agent or a script" name:"mcp" default:"1" example:"mcp --allow localhost:3000 --tools flows" help:"Serve an agent over MCP on standard input and output. This is the default when input is not a terminal."`
	JSONL jsonlCommand `cmd:"" group:"Serve an agent or a script" name:"jsonl" example:"jsonl < requests.jsonl" help:"Serve a script: one JSON request a line in, one reply a line out."`

	Config     configCommand     `cmd:"" group:"Settings and the rest" help:"Show and store settings."`
	Audit      auditCommand      `cmd:"" group:"Settings and the rest" example:"audit example.com --trace load.json" help:"Load a page, and print its Web Vitals and its slowest and heaviest requests."`
	Search     searchCommand     `cmd:"" group:"Settings and the rest" example:"search blue teapot --time-range year" help:"Search the web through your SearXNG."`
	Completion completionCommand `cmd:"" group:"Settings and the rest" example:"completion bash >> ~/.bashrc" help:"Print the lines that make a shell complete commands and flags."`
	Uninstall  uninstallCommand  `cmd:"" group:"Settings and the rest" example:"uninstall cursor" help:"Remove what install added, unless it has been edited since."`
	Version    versionCommand    `cmd:"" group:"Settings and the rest" example:"version" help:"Print the version."`
}

// serverCommands is the grammar of the two servers alone. Kong takes time to build each command, and a host is waiting for the start.
type serverCommands struct {
	Settings app.Settings `embed:""`
	MCP      mcpCommand   `cmd:"" name:"mcp"`
	JSONL    jsonlCommand `cmd:"" name:"jsonl"`
}

// doCommands is that of do alone, whose start is paid for at every step.
type doCommands struct {
	Settings app.Settings `embed:""`
	Do       doCommand    `cmd:""`
}

func grammarFor(args []string) (grammar any, _ *app.Settings) {
	asks := slices.ContainsFunc(args, func(arg string) bool { return arg == "-h" || arg == "--help" || arg == "--version" })
	switch {
	case len(args) == 0 || asks:
	case args[0] == "mcp" || args[0] == "jsonl":
		few := new(serverCommands)
		return few, &few.Settings
	case args[0] == "do":
		few := new(doCommands)
		return few, &few.Settings
	}
	all := new(commands)
	return all, &all.Settings
}

const programName = "leanbrowser-mcp"

// Run carries out a command line, and returns the exit code.
func Run(args []string) int {
	grammar, settings := grammarFor(args)
	file := new(configResolver)
	parser := kong.Must(grammar, kong.Name(programName), kong.Vars{"version": version.String()}, kong.Resolvers(file),
		kong.Description("A real Chrome for AI agents and scripts."), kong.Help(printHelp))
	if os.Getenv("COMP_LINE") != "" {
		completeLine(parser)
		return 0
	}
	if len(args) > 0 && args[0] == "help" {
		args = append(args[1:], "--help")
	} else if len(args) == 0 && term.IsTerminal(int(os.Stdin.Fd())) {
		args = []string{"--help"}
	} else if len(args) > 0 && args[0] == "do" {
		args = flagsLast(parser.Model, args)
	}
	dropEmptyVariables()
	command, err := parser.Parse(args)
	if failure, ok := errors.AsType[*kong.ParseError](err); ok {
		command = failure.Context
	}
	if broken, ok := errors.AsType[configError](err); ok {
		err = broken.error
		reportBrokenConfig(command, err)
	} else if err != nil {
		err = app.Usage(withoutStrayValue(err))
	} else {
		err = execute(command, settings, file.stored)
	}
	return exitStatus(command, err)
}

// askingCommands may put a question on their terminal.
var askingCommands = []string{"flow run", "run"}

// execute runs the command of a line that has been parsed, until it ends or a signal comes.
func execute(line *kong.Context, settings *app.Settings, stored map[string][]string) error {
	a, err := newApp(settings, line, stored)
	if err != nil {
		return err
	}
	// Without a handler, a write to a host that has gone would end us before Chrome's profile is removed.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	endWithLauncher()
	stdout = lines.Until(ctx, os.Stdout)
	if slices.Contains(askingCommands, a.Command) && term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd())) {
		a.Terminal = person.OnTerminal(ctx, os.Stdin, os.Stderr)
	}
	line.BindTo(ctx, (*context.Context)(nil))
	if err = line.Run(a); ctx.Err() != nil && code.Is(err, code.Timeout, code.JudgeFailed) {
		return errInterrupted
	}
	return err
}

// withoutStrayValue keeps the value of a NAME=VALUE that lost its flag out of the message, as it may be a password.
func withoutStrayValue(err error) error {
	if name, _, paired := strings.Cut(err.Error(), "="); paired && strings.HasPrefix(name, "unexpected argument") {
		return fmt.Errorf("%s=…; each NAME=VALUE needs a flag of its own before it", name)
	}
	return err
}

// commandName is that of the command that a line selects, such as "flow run".
func commandName(line *kong.Context) string {
	var words []string
	for node := line.Selected(); node != nil && node.Parent != nil; node = node.Parent {
		words = slices.Insert(words, 0, node.Name)
	}
	return strings.Join(words, " ")
}

// dropEmptyVariables makes a variable that a host's config leaves blank count as unset.
func dropEmptyVariables() {
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); value == "" && strings.HasPrefix(name, "LEANBROWSER_") {
			_ = os.Unsetenv(name)
		}
	}
}
