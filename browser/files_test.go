package browser

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

const uploadPage = `<script>const got = async input => { for (const f of input.files) say(f.name + ' holds ' + await f.text()) }</script>
	<label>Plain <input type=file onchange="got(this)"></label>
	<label style="border:1px solid">Styled<input type=file multiple hidden onchange="got(this)"></label>
	<input type=file id=unseen aria-label=Unseen hidden onchange="got(this)"><button>Dud</button>
	<button onclick="Object.assign(document.createElement('input'), {type: 'file', onchange() { got(this) }}).click()">Browse</button>`

func TestUploads(t *testing.T) {
	t.Parallel()
	dir, outside := t.TempDir(), filepath.Join(t.TempDir(), "private.txt")
	write(t, outside, "private")
	for _, name := range []string{"a", "b", "c", "d", "e", "f"} {
		write(t, filepath.Join(dir, name), strings.ToUpper(name))
	}
	if err := os.Symlink(outside, filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	d := driveOwn(t, Options{UploadDir: dir})
	d.show(uploadPage)
	d.do(`{'kind':'upload','name':'Plain','files':['a'],'expect':'a holds A'},{'kind':'upload','name':'Styled','files':['b',` + strconv.Quote(filepath.Join(dir, "c")) + `],'expect':'c holds C'},
		{'kind':'upload','name':'Browse','files':['d'],'expect':'d holds D'},{'kind':'upload','css':'#unseen','files':['e'],'timeout_ms':2000,'expect':'e holds E'},
		{'kind':'upload','name':'Unseen','files':['f'],'timeout_ms':2000,'expect':'f holds F'}`)
	d.shows(`file Plain = "a"]`, "b holds B")
	for _, file := range []string{outside, "link", "../missing", "../" + filepath.Base(filepath.Dir(outside)) + "/private.txt"} {
		d.fails(`{'kind':'upload','name':'Plain','files':[`+strconv.Quote(file)+`]}`, code.NotPermitted, rejected, "--upload-dir")
	}
	d.fails(`{'kind':'upload','name':'Plain','files':['missing']}`, code.NotFound, rejected)
	d.fails(`{'kind':'upload','name':'Plain','files':['a','b']}`, code.InvalidParams, rejected)
	d.fails(`{'kind':'upload','name':'Dud','files':['a'],'timeout_ms':200}`, code.ValueRejected, completed, "no file chooser")
	d.do(`{'kind':'click','name':'Browse'}`)
	d.has(d.notices("hint"), "upload step")
}

func (s *site) attachment(path, name string, size int64) {
	s.mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="`+name+`"`)
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Length", fmt.Sprint(size))
		io.WriteString(w, "12345")
		if size > 5 {
			io.WriteString(w, strings.Repeat("x", 1<<16))
			w.(http.Flusher).Flush()
			<-s.done
		}
	})
}

func TestFilesNeedTheirFlags(t *testing.T) {
	d := drive(t)
	d.attachment("/file", "a.txt", 5)
	d.show(uploadPage + `<a href=/file>Get</a>`)
	d.fails(`{'kind':'upload','name':'Plain','files':['a']}`, code.NotPermitted, rejected, "--upload-dir")
	d.fails(`{'kind':'click','name':'Get'}`, code.NotPermitted, completed, "--download-dir")
	d.fails(`{'kind':'navigate','url':'`+d.URL+`/file'}`, code.NotPermitted, completed, "--download-dir")
}

func TestDownloads(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "report.csv"), "mine")
	d := driveOwn(t, Options{DownloadDir: dir})
	d.attachment("/report", "report.csv", 5)
	d.attachment("/sly", "../../.profile", 5)
	d.attachment("/huge", "huge.bin", chrome.MaxDownloadBytes+1)
	first := d.show(`<a href=/report>Get</a> <a href=/report target=_blank>Popup</a> <a href=/sly>Sly</a> <a href=/huge>Huge</a>
		<button onclick="Object.assign(document.createElement('a'), {download: 'made.txt', href: window.URL.createObjectURL(new Blob(['12345']))}).click()">Make</button>`)
	for _, c := range [][2]string{{`'click','name':'Get'`, "report (2).csv"}, {`'click','name':'Popup'`, "report (3).csv"},
		{`'navigate','url':'` + d.URL + `/report'`, "report (4).csv"}, {`'click','name':'Make'`, "made.txt"}, {`'click','name':'Sly'`, ""}} {
		d.do(`{'kind':` + c[0] + `}`)
		if d.has(d.notices("download"), "saved "+filepath.Join(dir, c[1]), "(5 bytes)"); d.seen.TabID != first.TabID {
			t.Errorf("%s: now in %s", c[0], d.seen.TabID)
		}
	}
	d.do(`{'kind':'click','name':'Huge'}`)
	d.has(d.notices("download"), "not saved", "limit")
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		content, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		if (string(content) == "mine") != (entry.Name() == "report.csv") || len(content) > 5 || entry.Name()[0] == '.' {
			t.Errorf("%s holds %.20q", entry.Name(), content)
		}
	}
	if len(entries) != 6 {
		t.Errorf("%v", entries)
	}
}
