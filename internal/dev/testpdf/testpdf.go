// Package testpdf writes small PDFs for tests.
package testpdf

import (
	"fmt"
	"strings"
)

// Page is one page of a PDF.
type Page struct {
	// Text is printed a line under a line. It stands in a string of PDF's syntax, with no escaping.
	Text string
	// Scan draws a picture.
	Scan bool
	// Annotations are the dictionaries of its links and form fields, in PDF's syntax, a line each.
	Annotations string
}

// File is a PDF.
type File struct {
	Title string
	Pages []Page
	// Locked asks for a password that nobody has.
	Locked bool
	// Padding is the size of a stream that nothing uses.
	Padding int
}

// Of returns a PDF with a page for each text.
func Of(texts ...string) []byte {
	var f File
	for _, text := range texts {
		f.Pages = append(f.Pages, Page{Text: text})
	}
	return f.Bytes()
}

// Bytes writes the file.
func (f File) Bytes() []byte {
	objects := []string{"", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>", "<</Title(" + f.Title + ")>>", stream(strings.Repeat("0", f.Padding))}
	add := func(object string) string {
		objects = append(objects, object)
		return fmt.Sprintf(" %d 0 R", len(objects))
	}
	var kids, annotations string
	for _, page := range f.Pages {
		drawing, own := "", ""
		if page.Text != "" {
			drawing = "BT/F 10 Tf 12 TL 40 760 Td(" + strings.ReplaceAll(page.Text, "\n", ")Tj T*(") + ")Tj ET"
		}
		if page.Scan {
			drawing += " 500 0 0 700 40 40 cm BI/W 1/H 1/BPC 8/CS/G ID x EI"
		}
		for annotation := range strings.Lines(page.Annotations) {
			own += add(annotation)
		}
		annotations += own
		kids += add("<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Annots[" + own + "]/Contents" + add(stream(drawing)) + ">>")
	}
	objects[0] = "<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[" + annotations + "]>>>>"
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(f.Pages), kids)
	lock := ""
	if hash := strings.Repeat("x", 32); f.Locked {
		lock = "/ID[(a)(a)]/Encrypt" + add("<</Filter/Standard/V 1/R 2/P -4/O("+hash+")/U("+hash+")>>")
	}
	out, table := []byte("%PDF-1.4\n"), fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(out))
		out = fmt.Appendf(out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(out, "%strailer<</Size %d/Root 1 0 R/Info 4 0 R%s>>\nstartxref\n%d\n%%%%EOF\n", table, len(objects)+1, lock, len(out))
}

func stream(content string) string {
	return fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content)
}
