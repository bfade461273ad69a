package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	docFile     = "benchmarks.md"
	chartFile   = "benchmarks.svg"
	beginMarker = "<!-- bench:begin -->"
	endMarker   = "<!-- bench:end -->"
)

// writeDocs puts the figures in the document and the chart beside it.
func writeDocs(doc, figures, svg string) error {
	text, err := withFigures(doc, figures+"\n![Bar charts of the first table]("+chartFile+")\n")
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(filepath.Dir(doc), chartFile), []byte(svg), 0o644); err != nil {
		return err
	}
	return os.WriteFile(doc, []byte(text), 0o644)
}

// withFigures returns the document's text with figures between its markers.
func withFigures(doc, figures string) (string, error) {
	text, err := os.ReadFile(doc)
	if err != nil {
		return "", err
	}
	before, rest, _ := strings.Cut(string(text), beginMarker)
	_, after, found := strings.Cut(rest, endMarker)
	if !found {
		return "", fmt.Errorf("%s must hold %s and then %s", doc, beginMarker, endMarker)
	}
	return before + beginMarker + "\n\n" + figures + "\n" + endMarker + after, nil
}
