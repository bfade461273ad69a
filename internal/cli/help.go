package cli

import (
	"fmt"
	"go/doc/comment"
	"io"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

const helpWidth = 100

// printHelp lists the commands by group, with an example each. The settings
// follow only the whole list, since a command's own flags would be lost among them.
func printHelp(_ kong.HelpOptions, line *kong.Context) error {
	out, node := line.Stdout, line.Selected()
	if node == nil || (len(line.Args) > 0 && strings.HasPrefix(line.Args[0], "-")) {
		node = line.Model.Node
	}
	usage := node.FullPath()
	for _, argument := range node.Positional {
		if !argument.Tag.Hidden {
			usage += " " + argument.Summary()
		}
	}
	if !node.Leaf() {
		usage += " <command>"
	}
	fmt.Fprintf(out, "Usage: %s [flags]\n\n%s", usage, wrap(node.Help, "", ""))
	if node.Leaf() {
		fmt.Fprintf(out, "\n  $ %s %s\n", programName, node.Tag.Get("example"))
	} else {
		printCommands(out, node)
	}
	printValues(out, node)
	if node.Parent == nil {
		fmt.Fprintf(out, "\nA flag wins over its variable, and that over 'config set'. '%s help COMMAND' tells more.\n", programName)
	} else {
		fmt.Fprintf(out, "\nEvery command also takes the settings that '%s help' lists.\n", programName)
	}
	return nil
}

func printCommands(out io.Writer, parent *kong.Node) {
	heading := ""
	for _, command := range parent.Leaves(true) {
		if group := command.ClosestGroup(); group != nil && group.Title != heading {
			heading = group.Title
			fmt.Fprintf(out, "\n%s\n", heading)
		}
		name := strings.TrimPrefix(command.FullPath(), programName+" ")
		summary, _, _ := strings.Cut(command.Help, ". ")
		printEntry(out, 18, name, strings.TrimSuffix(summary, ".")+".")
		fmt.Fprintf(out, "%18s$ %s %s\n", "", programName, command.Tag.Get("example"))
	}
}

func printValues(out io.Writer, node *kong.Node) {
	heading := ""
	entry := func(under, name, help string) {
		if under != heading {
			heading = under
			fmt.Fprintf(out, "\n%s\n", heading)
		}
		printEntry(out, 28, name, help)
	}
	for _, argument := range node.Positional {
		if !argument.Tag.Hidden {
			entry("Arguments", argument.Summary(), argument.Help)
		}
	}
	flags := slices.Clone(node.Flags)
	// The flags of a group are not declared side by side.
	place := func(flag *kong.Flag) int {
		return slices.IndexFunc(node.Flags, func(first *kong.Flag) bool { return first.Tag.Group == flag.Tag.Group })
	}
	slices.SortStableFunc(flags, func(a, b *kong.Flag) int { return place(a) - place(b) })
	for _, flag := range flags {
		if flag.Hidden || flag.Name == "help" {
			continue
		}
		under := "Flags"
		if flag.Group != nil && node.Parent == nil {
			under = "Settings: " + flag.Group.Title
		}
		entry(under, strings.TrimSuffix(flag.String(), ",..."), kong.DefaultHelpValueFormatter(flag.Value))
	}
}

// printEntry puts text at a column, beside its name or, if that is too long, under it.
func printEntry(out io.Writer, column int, name, text string) {
	indent, first := strings.Repeat(" ", column), fmt.Sprintf("  %-*s", column-2, name)
	if len(name) > column-4 {
		fmt.Fprintln(out, "  "+name)
		first = indent
	}
	fmt.Fprint(out, wrap(text, first, indent))
}

func wrap(text, first, indent string) string {
	printer := comment.Printer{TextPrefix: indent, TextWidth: helpWidth - len(indent)}
	wrapped := printer.Text(&comment.Doc{Content: []comment.Block{&comment.Paragraph{Text: []comment.Text{comment.Plain(text)}}}})
	return first + strings.TrimPrefix(string(wrapped), indent)
}
