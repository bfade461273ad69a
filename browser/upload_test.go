package browser

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

// driveWithFiles starts a browser whose upload folder holds a, b, and album with one and inner/two.
func driveWithFiles(t *testing.T) (d *driver, uploads, downloads string) {
	t.Parallel()
	uploads, downloads = t.TempDir(), t.TempDir()
	if err := os.MkdirAll(filepath.Join(uploads, "album", "inner"), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"a": "A", "b": "B", "album/one": "1", "album/inner/two": "2"} {
		write(t, filepath.Join(uploads, name), text)
	}
	return driveOwn(t, Options{UploadDir: uploads, DownloadDir: downloads}), uploads, downloads
}

func TestUploadToADropZone(t *testing.T) {
	d, _, _ := driveWithFiles(t)
	const tools = `<style>div {padding: 20px}</style><script>
		const allow = event => event.preventDefault()
		const take = (where, event) => { for (const f of event.dataTransfer.files) f.text().then(text => say(where + ' got ' + text)) }</script>`
	d.put("/framed", tools+`<div ondragover="allow(event)" ondrop="allow(event); take('Frame', event)">Framed zone</div>`)
	d.show(tools + `<div ondragover="allow(event)" ondrop="allow(event); take('Plain', event)">Plain zone</div>
		<div ondragover="allow(event)" ondrop="event.stopPropagation(); take('Careless', event)">Careless zone</div>
		<div role=button ondragover="allow(event)" ondrop="allow(event); take('Button', event)">Button zone</div>
		<div ondragover="allow(event)" ondrop="allow(event); say('Entry ' + event.dataTransfer.items[0].webkitGetAsEntry().isDirectory)">Folder zone</div>
		<div ondragenter="cover.hidden = false">Covered zone</div>
		<div id=cover hidden style="position: fixed; inset: 0" ondragover="allow(event)" ondrop="allow(event); this.hidden = true; take('Cover', event)"></div>
		<div ondragenter="this.append(' hovered')" ondragleave="say('Left')">No zone</div>
		<div contenteditable aria-label=Editor ondrop="allow(event); take('Editor', event)"></div>
		<iframe src=OTHER/framed></iframe>`)
	d.do(`{'kind':'upload','name':'Plain zone','files':['a','b'],'expect':'Plain got B'},
		{'kind':'upload','name':'Careless zone','files':['a'],'expect':'Careless got A'},
		{'kind':'upload','name':'Folder zone','files':['album'],'expect':'Entry true'},
		{'kind':'upload','name':'Covered zone','files':['a'],'expect':'Cover got A'},
		{'kind':'upload','name':'Editor','files':['a'],'expect':'Editor got A'},
		{'kind':'upload','name':'Framed zone','files':['a'],'expect':'Frame got A'}`)
	d.do(`{'kind':'upload','name':'Button zone','files':['a'],'timeout_ms':1000},{'kind':'wait','text':'Button got A'}`)
	d.fails(`{'kind':'upload','name':'No zone','files':['a'],'timeout_ms':1000}`, code.ValueRejected, completed, "took no drop")
	d.has(d.page(), "Left")

	d.show(tools + `<script>ondragover = ondrop = allow</script><div>Swallowed</div>
		<div onclick="picker.click()">Browse</div><input id=picker type=file hidden onchange="say('Chose ' + this.files[0].name)">`)
	d.fails(`{'kind':'upload','name':'Swallowed','files':['a'],'timeout_ms':1000}`, code.ValueRejected, completed, "took no drop")
	d.do(`{'kind':'upload','name':'Browse','files':['a'],'expect':'Chose a'}`)
	if list, _ := d.b.Tabs(t.Context()); len(list.Tabs) != 1 {
		t.Errorf("a drop opened a tab: %v", list.Tabs)
	}
}

func TestUploadAFolder(t *testing.T) {
	d, uploads, _ := driveWithFiles(t)
	d.show(`<script>const got = (where, input) => say(where + [...input.files].map(f => f.webkitRelativePath).sort())</script>
		<input type=file aria-label=Folder webkitdirectory onchange="got('Input ', this)"><input type=file aria-label=Files multiple>
		<button onclick="Object.assign(document.createElement('input'), {type: 'file', webkitdirectory: true, onchange() { got('Button ', this) }}).click()">Browse</button>`)
	d.do(`{'kind':'upload','name':'Folder','files':['album']},{'kind':'upload','name':'Browse','files':['album']}`)
	d.shows("Input album/inner/two,album/one", "Button album/inner/two,album/one")
	d.do(`{'kind':'upload','name':'Folder','files':['album']}`)
	d.fails(`{'kind':'upload','name':'Folder','files':['a']}`, code.InvalidParams, rejected, "one folder")
	d.fails(`{'kind':'upload','name':'Files','files':['album']}`, code.InvalidParams, rejected, "no folder")

	link := filepath.Join(uploads, "album", "inner", "link")
	for _, target := range []string{t.TempDir(), filepath.Join(uploads, "album"), filepath.Join(uploads, "missing")} {
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
		d.fails(`{'kind':'upload','name':'Folder','files':['album']}`, code.NotPermitted, rejected, "link")
		if err := os.Remove(link); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Mkdir(link, 0o700); err != nil {
		t.Fatal(err)
	}
	d.fails(`{'kind':'upload','name':'Folder','files':['album/inner/link']}`, code.NotFound, rejected, "no file")
}

func TestFileSystemPickers(t *testing.T) {
	d, uploads, downloads := driveWithFiles(t)
	d.show(`<script>
		let opened
		const read = async handle => handle.name + '=' + await (await handle.getFile()).text()
		const list = async folder => (await Array.fromAsync(folder.values(), h => h.kind == 'file' ? read(h) : list(h))).sort().join()
		async function openFiles(button) {
			button.disabled = true
			try {
				const handles = await showOpenFilePicker({multiple: true})
				structuredClone(opened = handles[0])
				say('Opened ' + await Promise.all(handles.map(read)) + ' ' + (opened instanceof FileSystemFileHandle))
			} catch (error) { say(error.name) }
			button.disabled = false
		}
		async function change() {
			const out = await opened.createWritable({keepExistingData: true})
			await out.seek(1); await out.write('xyz'); await out.write({type: 'write', position: 2, data: 'Y'}); await out.truncate(3); await out.close()
		}
		const save = async () => new Blob(['wren']).stream().pipeTo(await (await showSaveFilePicker({suggestedName: 'birds.txt'})).createWritable())
		</script><button onclick="openFiles(this)">Open</button><button onclick="change()">Change</button><button onclick="save()">Save</button>
		<button onclick="showDirectoryPicker().then(async folder => say(folder.name + ': ' + await list(folder)))">Folder</button>`)
	d.do(`{'kind':'click','name':'Open','expect':'AbortError'}`)
	d.has(d.notices("hint"), "upload step")
	d.do(`{'kind':'upload','name':'Open','files':['a','b'],'expect':'Opened a=A,b=B true'},{'kind':'upload','name':'Folder','files':['album'],'expect':'album: one=1,two=2'}`)
	for _, row := range [][3]string{{"Save", "birds.txt", "wren"}, {"Change", "a", "AxY"}} {
		d.do(`{'kind':'click','name':'` + row[0] + `'}`)
		d.has(d.notices("download"), "saved "+filepath.Join(downloads, row[1]))
		if saved, err := os.ReadFile(filepath.Join(downloads, row[1])); string(saved) != row[2] {
			t.Errorf("%s holds %q, %v", row[1], saved, err)
		}
	}
	if kept, _ := os.ReadFile(filepath.Join(uploads, "a")); string(kept) != "A" {
		t.Errorf("the page changed an upload to %q", kept)
	}
}

func TestUploadToAButtonUnderItsInput(t *testing.T) {
	d, _, _ := driveWithFiles(t)
	d.show(`<div style="position:relative;width:90px"><button style="width:90px">Import</button>
		<input type=file aria-hidden=true style="position:absolute;inset:0;width:90px;opacity:0" onchange="say('got ' + files[0].name)"></div>`)
	d.do(`{'kind':'upload','name':'Import','role':'button','files':['a'],'expect':'got a'}`)
}
