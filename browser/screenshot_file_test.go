package browser

import (
	"bytes"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/testpdf"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/extract/pdf"
)

func (d *driver) saved(name string) []byte {
	d.Helper()
	data, err := os.ReadFile(filepath.Join(d.b.options.DownloadDir, name))
	if err != nil {
		d.Fatal(err)
	}
	return data
}

func (d *driver) printed(name string) (text string) {
	d.Helper()
	if err := pdf.Read(d.Context(), d.saved(name), d.b.pdfCache(), func(p pdf.Page) { text += p.Words() + "\f" }); err != nil {
		d.Fatal(err)
	}
	return text
}

func TestScreenshotIsAStep(t *testing.T) {
	d := drive(t)
	d.show(`<button onclick="document.body.style.background = 'red'">Paint</button><p style=height:2000px>`)
	result, err := d.b.Batch(t.Context(), BatchRequest{Steps: d.parse(`{'kind':'screenshot'},{'kind':'click','name':'Paint'},{'kind':'screenshot','full_page':true,'scale':0.5}`)})
	if err != nil {
		t.Fatal(err)
	}
	before, after := result.Steps[0].Result.(*Screenshot), result.Steps[2].Result.(*Screenshot)
	img, _, _ := image.Decode(bytes.NewReader(after.Data))
	if _, green, _, _ := img.At(300, 300).RGBA(); green != 0 || img.Bounds().Dx() != 640 || img.Bounds().Dy() < 1000 {
		t.Errorf("the second picture is %v, and %v", img.Bounds(), img.At(300, 300))
	}
	if file, _ := os.ReadFile(before.Path); !bytes.Equal(file, before.Data) {
		t.Errorf("%s is not the first picture", before.Path)
	}
	d.fails(`{'kind':'screenshot','save':'a.png'}`, code.NotPermitted, "", "--download-dir")
	d.fails(strings.Repeat(`{'kind':'screenshot'},`, maxPictures)+`{'kind':'screenshot'}`, code.InvalidParams, "", "pictures at most")
}

func TestSavedScreenshotsStayInTheirFolderAndOverwriteNothing(t *testing.T) {
	t.Parallel()
	dir, outside := t.TempDir(), filepath.Join(t.TempDir(), "outside.png")
	d := driveOwn(t, Options{DownloadDir: dir})
	d.show(`<h1>Lease</h1><p style=break-before:page>Pets may stay.`)
	if err := os.Symlink(outside, filepath.Join(dir, "link.png")); err != nil {
		t.Fatal(err)
	}
	d.do(`{'kind':'screenshot','save':'a.png'},{'kind':'screenshot','save':'a.png','scale':0.5},{'kind':'screenshot','save':'a.JPG'},
		{'kind':'screenshot','save':'link.png'},{'kind':'screenshot','save':'a.pdf'}`)
	for name, want := range map[string]struct {
		format string
		width  int
	}{"a.png": {"png", 1280}, "a (2).png": {"png", 640}, "a.JPG": {"jpeg", 1280}, "link (2).png": {"png", 1280}} {
		if config, format, err := image.DecodeConfig(bytes.NewReader(d.saved(name))); err != nil || format != want.format || config.Width != want.width {
			t.Errorf("%s: a %s of width %d, %v", name, format, config.Width, err)
		}
	}
	d.has(d.printed("a.pdf"), "Lease\fPets may stay.")
	for _, name := range []string{"../a.png", "sub/a.png", `..\\a.png`, outside, ".a.png", "a.html", "a"} {
		d.fails(`{'kind':'screenshot','save':'`+name+`'}`, code.InvalidParams, "", "save must")
	}
	if _, err := os.Stat(outside); err == nil {
		t.Error("a file was written outside the folder")
	}

	d.open(d.putPDF("/bill.pdf", bill))
	if d.do(`{'kind':'screenshot','save':'bill.pdf'}`); !bytes.Equal(d.saved("bill.pdf"), bill) {
		t.Error("the open PDF was not saved as it came")
	}
}

func TestSecretsStayOutOfPDFs(t *testing.T) {
	t.Parallel()
	const secret = "plum-orchard-7731"
	d := driveOwn(t, Options{DownloadDir: t.TempDir()})
	d.show(`<input type=password aria-label=Password>`)
	d.do(`{'kind':'type','name':'Password','text':'` + secret + `'}`)

	d.show(`<h1>Account</h1><p>` + secret + `</p><input value=` + secret + `><iframe srcdoc=` + secret + `></iframe><p style=margin-top:3000px>` + secret)
	d.do(`{'kind':'screenshot','save':'covered.pdf'}`)
	d.has(d.printed("covered.pdf"), "Account")
	d.lacks(d.printed("covered.pdf"), "orchard")

	for _, html := range []string{`<title>SECRET</title>`, `<a href=/?k=SECRET>Key</a>`, `<p><img src=x onerror="onbeforeprint = () => say('SECRET')">`} {
		d.show("<p>Account</p>" + strings.ReplaceAll(html, "SECRET", secret))
		d.fails(`{'kind':'screenshot','save':'bare.pdf'}`, code.NotPermitted, "", "nothing was saved")
	}
	d.lacks(d.open(d.putPDF("/key.pdf", testpdf.Of("Your key is "+secret))).Text, "orchard")
	d.fails(`{'kind':'screenshot'}`, code.NotPermitted, "", "holds a secret")
	if files, _ := os.ReadDir(d.b.options.DownloadDir); len(files) != 1 {
		t.Errorf("saved are %v", files)
	}
}
