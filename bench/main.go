// Command bench gives leanbrowser-mcp and its peers the same work and compares
// their tokens, recall, time and memory. docs/benchmarks.md has the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

type options struct {
	binary, chrome, cache, pages, docs, dump, only string
	limit, starts, rounds                          int
	write                                          bool
}

// bench is what the groups of one run share.
type bench struct {
	options
	lab   *lab
	site  *site
	paths []string
}

// group is the work behind one table.
type group struct {
	name    string
	measure func(*bench, context.Context) (*table, error)
}

// groups has the large page last, where a Chrome that it leaves busy can slow no other group.
var groups = []group{
	{"pages", (*bench).measurePages},
	{"article", (*bench).measureArticle},
	{"tasks", (*bench).measureTasks},
	{"shell", (*bench).measureShell},
	{"rows", (*bench).measureRows},
	{"large", (*bench).measureLargePage},
}

func main() {
	log.SetFlags(0)
	var o options
	flag.StringVar(&o.binary, "binary", "../bin/leanbrowser-mcp", "the leanbrowser-mcp to measure")
	flag.StringVar(&o.chrome, "chrome", os.Getenv("LEANBROWSER_EXECUTABLE"), "the browser that every server drives (default: one that is installed)")
	flag.StringVar(&o.cache, "cache", "../.cache/bench", "the `folder` where make bench put the peers and the default pages")
	flag.StringVar(&o.only, "only", "", "measure only these `groups`, with commas between: "+groupNames())
	flag.StringVar(&o.pages, "pages", "", "measure the HTML files at the top of this `folder`, and no other group unless -only names it")
	flag.IntVar(&o.limit, "limit", 0, "measure only the first `n` pages")
	flag.IntVar(&o.starts, "starts", 3, "how many times each server is started")
	flag.IntVar(&o.rounds, "rounds", 3, "how many times each page is timed")
	flag.BoolVar(&o.write, "write", false, "rewrite the figures in benchmarks.md, and benchmarks.svg")
	flag.StringVar(&o.docs, "docs", "../docs", "the `folder` that -write changes")
	flag.StringVar(&o.dump, "dump", "", "save each server's replies, and what recall missed, in this `folder`")
	flag.Parse()
	if flag.NArg() > 0 || o.starts < 1 || o.rounds < 1 || o.limit < 0 {
		log.Print("bench takes only flags; -starts and -rounds are at least 1, and -limit is not negative")
		os.Exit(2)
	}
	chosen, err := chooseGroups(o)
	if err != nil {
		log.Print("bench: ", err)
		os.Exit(2)
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	code, err := runIsolated(ctx, func(isolation string) error { return run(ctx, o, chosen, isolation) })
	stop()
	if err != nil {
		log.Fatal("bench: ", err)
	}
	os.Exit(code)
}

func groupNames() string {
	var names []string
	for _, g := range groups {
		names = append(names, g.name)
	}
	return strings.Join(names, ", ")
}

func chooseGroups(o options) ([]group, error) {
	switch {
	case o.only == "" && o.pages == "":
		return groups, nil
	case o.write:
		return nil, errors.New("-write takes the figures of one whole run; leave out -only and -pages")
	case o.only == "":
		return groups[:1], nil
	}
	names := strings.Split(o.only, ",")
	for _, name := range names {
		if !slices.ContainsFunc(groups, func(g group) bool { return g.name == name }) {
			return nil, fmt.Errorf("-only: no group is named %q; there are %s", name, groupNames())
		}
	}
	return slices.DeleteFunc(slices.Clone(groups), func(g group) bool { return !slices.Contains(names, g.name) }), nil
}

func run(ctx context.Context, o options, chosen []group, isolation string) (err error) {
	doc := filepath.Join(o.docs, docFile)
	if o.write {
		// Better to fail now than after minutes of measuring.
		if _, err := withFigures(doc, ""); err != nil {
			return err
		}
	}
	pages, err := choosePages(o.pages, filepath.Join(o.cache, "pages"), o.limit)
	if err != nil {
		return err
	}
	site, err := serve(pages.root)
	if err != nil {
		return err
	}
	defer site.close()
	lab, err := newLab(o.binary, o.chrome, filepath.Join(o.cache, "node_modules"))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lab.close()) }()
	for _, s := range servers[1:] {
		if !exists(filepath.Join(lab.modules, s.pkg)) {
			return fmt.Errorf("%s is not in %s; run make bench, which installs it", s.pkg, lab.modules)
		}
	}

	b := &bench{o, lab, site, pages.paths}
	tables, err := b.measure(ctx, chosen)
	var figures strings.Builder
	for _, t := range tables {
		figures.WriteString(t.markdown() + "\n")
	}
	figures.WriteString("### Conditions\n\n" + b.conditions(pages, isolation))
	fmt.Print("\n", figures.String())
	if err != nil || !o.write {
		return err
	}
	return writeDocs(doc, figures.String(), chart(tables[0]))
}

// measure returns the tables of the groups that worked, and the errors of those that did not.
func (b *bench) measure(ctx context.Context, chosen []group) (tables []*table, failures error) {
	for _, g := range chosen {
		began := time.Now()
		t, err := g.measure(b, ctx)
		switch {
		case ctx.Err() != nil:
			return tables, context.Cause(ctx)
		case err != nil:
			failures = errors.Join(failures, fmt.Errorf("%s: %w", g.name, err))
		default:
			tables = append(tables, t)
			log.Printf("The group %s took %.0f s.", g.name, time.Since(began).Seconds())
		}
	}
	return tables, failures
}

// save keeps a text under -dump, if that is given.
func (b *bench) save(name, text string) error {
	if b.dump == "" {
		return nil
	}
	if err := os.MkdirAll(b.dump, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(b.dump, name+".txt"), []byte(text), 0o644)
}
