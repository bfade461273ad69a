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
	"syscall"
)

type options struct {
	binary, chrome, cache, pages, docs, dump string
	limit, starts, rounds                    int
	write                                    bool
}

func main() {
	log.SetFlags(0)
	var o options
	flag.StringVar(&o.binary, "binary", "../bin/leanbrowser-mcp", "the leanbrowser-mcp to measure")
	flag.StringVar(&o.chrome, "chrome", os.Getenv("LEANBROWSER_EXECUTABLE"), "the browser that every server drives (default: one that is installed)")
	flag.StringVar(&o.cache, "cache", "../.cache/bench", "the `folder` where make bench put the peers and the default pages")
	flag.StringVar(&o.pages, "pages", "", "measure the HTML files at the top of this `folder`, not Debian's documentation")
	flag.IntVar(&o.limit, "limit", 0, "measure only the first `n` pages")
	flag.IntVar(&o.starts, "starts", 5, "how many times each server is started")
	flag.IntVar(&o.rounds, "rounds", 3, "how many times each page is timed")
	flag.BoolVar(&o.write, "write", false, "rewrite the figures in benchmarks.md, and benchmarks.svg")
	flag.StringVar(&o.docs, "docs", "../docs", "the `folder` that -write changes")
	flag.StringVar(&o.dump, "dump", "", "save each server's replies, and what recall missed, in this `folder`")
	flag.Parse()
	if flag.NArg() > 0 || o.starts < 1 || o.rounds < 1 || o.limit < 0 {
		log.Print("bench takes only flags; -starts and -rounds are at least 1, and -limit is not negative")
		os.Exit(2)
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	code, err := runIsolated(ctx, func(isolation string) error { return run(ctx, o, isolation) })
	stop()
	if err != nil {
		log.Fatal("bench: ", err)
	}
	os.Exit(code)
}

func run(ctx context.Context, o options, isolation string) (err error) {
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

	race := race{options: o, lab: lab, site: site, paths: pages.paths}
	results, err := race.run(ctx)
	if err != nil {
		return err
	}
	figures := table(results) + "\n" + conditions(&race, pages, isolation)
	fmt.Print("\n", figures)
	if !o.write {
		return nil
	}
	return writeDocs(doc, figures, chart(results))
}
