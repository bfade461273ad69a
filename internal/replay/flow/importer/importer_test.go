package importer

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
)

// imported words each step as it would be sent after the flow has been stored, with <NAME> for each var's value.
func imported(t *testing.T, path, text string) (steps, notes string) {
	t.Helper()
	flow, told, err := Read(path, text)
	if err == nil {
		flow, err = flowfile.Parse(path, flowfile.Encode(flow))
	}
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	values := map[string]string{}
	for _, v := range flow.Vars {
		values[v.Name] = "<" + v.Name + ">"
	}
	var lines []string
	for _, step := range flow.Steps {
		if _, err := step.Bind(values); err != nil {
			t.Errorf("%s: %v", text, err)
		}
		line := step.Arg("kind")
		for _, key := range slices.Sorted(maps.Keys(step.Args)) {
			if key != "kind" {
				line += " " + key + ":" + flowfile.Fill(step.Arg(key), values)
			}
		}
		if step.Tab != 0 {
			line += fmt.Sprint(" tab:", step.Tab)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; "), strings.Join(told, "\n")
}

func recordingOf(steps string) string { return "{\"title\": \"t\", \"steps\": [\n" + steps + "\n]}" }

func TestScripts(t *testing.T) {
	for _, c := range []struct{ script, steps, note string }{
		{`await page.getByLabel('A').fill('${x} $${y} \u00e9\ud83d\ude00\u{1F600}\x41\'')`, `type css:label="A" text:${x} $${y} é😀😀A'`, "no page is opened first"},
		{"const who = 'Ada'; await page.locator('#a').fill(`$${process.env.SUM} for ${who}` + '{' + 1)", `type css:#a text:$<SUM> for Ada{1`, "--var SUM="},
		{"import { test, type Page } from '@playwright/test';\nconst a: string = process.env.A!;\nawait page.fill('input', a)", `type css:css=input text:<A>`, "line 2: process.env.A"},
		{`await page.getByText('a >> "b"', {exact: true}).last().click({clickCount: 3, timeout: 99000})`, `click count:3 css:text="a \3e \3e  \"b\""s >> nth=-1 timeout_ms:45000`, "nothing checks"},
		{`await page.locator('div').filter({hasText: /^Name$/}).nth(2).getByAltText('Logo').hover()`, `hover css:div >> has-text=/^Name$/ >> nth=2 >> alt="Logo"`, ""},
		{`await page.getByRole('row').filter({has: page.getByText('Tea')}).getByRole('tab', {selected: false}).click()`, `click css:role=row >> has="text=\"Tea\"" >> role=tab >> is=:not(option:checked,[aria-selected="true"])`, ""},
		{`await page.frameLocator('iframe').first().getByPlaceholder('Card').clear()`, `type css:iframe >> nth=0 >> frame >> placeholder="Card" text:`, ""},
		{`await page.click('li:has-text("Tea"):visible >> text=Add'); await page.click("text='Go'"); await page.click('//a[1]')`, `click css:li >> has-text="Tea" >> visible=true >> text="Add"; click css:text="Go"s; click css:xpath=//a[1]`, ""},
		{`await page.getByTestId('s').selectOption(['a', {label: 'B'}]); await page.locator('body').press('ControlOrMeta+s')`, `select css:[data-testid="s"] values:a, B; press key:ControlOrMeta+s`, ""},
		{`await page.getByText('Tea').dragTo(page.getByText('Done')); await page.mouse.click(4, 5); await page.keyboard.type('x')`, `drag css:text="Tea" to:Done; click x:4 y:5; type insert:true text:x`, ""},
		{`const c = page.waitForEvent('filechooser'); await page.click('#up'); await (await c).setFiles(['a', 'b'])`, `upload css:#up files:a, b`, "--upload-dir"},
		{`await page.click('#up'); await page.setInputFiles('#up', 'a')`, `upload css:#up files:a`, ""},
		{`page.once('dialog', d => d.accept('Ada')); await page.click('#ask')`, `click css:#ask; dialog text:Ada`, ""},
		{`const [p] = await Promise.all([page.waitForEvent('popup'), page.click('#a')]); await p.click('#b'); await page.click('#c')`, `click css:#a; click css:#b tab:2; click css:#c tab:1`, ""},
		{`await page.goto('http://a.test'); const [p] = await Promise.all([page.waitForEvent('popup'), page.click('#a')]); await page.click('#b'); await p.click('#c')`,
			`navigate url:http://a.test; click css:#a; click css:#b tab:1; click css:#c tab:2`, ""},
		{`await page.goto('http://a.test'); await page1.goto('http://b.test'); await page1.goBack(); await page.reload()`, `navigate url:http://a.test; new_tab url:http://b.test; back; reload tab:1`, ""},
		{`test.use({...devices['iPhone 13'], viewport: {width: 1}}); test.describe('d', () => { test.beforeEach(async ({page}) => { await page.goto('/in') }); test('t', async () => { await test.step('s', () => page.click('#a')) }) })`,
			`navigate url:<base_url>/in; click css:#a`, "viewport is left out; the run takes --viewport"},
		{`await expect(page).toHaveURL(/.*\/done$/); await expect(page.locator('li')).toHaveCount(2); await expect(page.locator('#a')).not.toBeVisible()`,
			`wait url:/done; wait css:li >> nth=1; wait css:li >> nth=2 gone:true; wait css:#a gone:true`, ""},
		{`await expect(page.locator('#a')).not.toBeChecked(); await expect(page.locator('#a')).toHaveText('x'); await expect(page.locator('#a')).not.toContainText('y')`,
			`wait css:#a >> is=:not(:checked,[aria-checked="true"]); wait css:#a >> has-text="x"s; wait css:#a >> has-not-text="y"`, ""},
		{"await expect(page.locator('#a')).toMatchAriaSnapshot(`\n  - heading /No \\\\d+/ [level=1]\n  - text: Hi\n`)", `wait css:#a >> has="role=heading[name=/No \\d+/][self]"; wait css:#a >> has-text="Hi"`, "not their order"},
		{"await page.click('#a')\n  // await expect(page.locator('#b')).toBeVisible();", `click css:#a`, "line 2: assertions in comments"},

		// Secrets.
		{`const f = page.locator('#userPwd'); await f.fill('H'); await f.press('CapsLock'); await f.fill('Hun'); await f.press('Backspace'); await f.fill('Hunter'); await page.fill('#again', 'Hunter'); await expect(f).toHaveValue('Hunter')`,
			`type css:#userPwd text:<password>; type css:#again text:<password>`, "was not stored"},
		{`await page.fill('[type=password]', 'old'); await page.getByLabel('Neues Passwort').first().fill('new')`, `type css:[type=password] text:<password>; type css:label="Neues Passwort" >> nth=0 text:<password_2>`, ""},
		{`await page.fill('#user', 'admin'); await page.fill('#pass', 'admin')`, `type css:#user text:admin; type css:#pass text:<password>`, "line 1: this step has the same text as a secret"},
		{`await page.locator('#password-form').getByLabel('Passenger').fill('Ada'); await page.getByLabel('Promo code').fill('TEA')`, `type css:#password-form >> label="Passenger" text:Ada; type css:label="Promo code" text:TEA`, "does not tell which fields are secret"},
		{`await page.goto('http://a.test/?q=${x}&token=abc%2Fdef')`, `navigate url:http://a.test/?q=${x}&token=<token>`, "--var token="},
	} {
		if steps, notes := imported(t, "a.ts", c.script); steps != c.steps || !strings.Contains(notes, c.note) {
			t.Errorf("%s\ngot  %s\nwant %s\nnotes %s", c.script, steps, c.steps, notes)
		}
	}
}

func TestRecordings(t *testing.T) {
	for _, c := range []struct{ recorded, steps string }{
		{`{"type":"click","selectors":[["aria/Save"],["#s"]],"offsetX":3,"offsetY":4,"duration":800,"timeout":900}`, `click ms:800 name:Save timeout_ms:900`},
		{`{"type":"click","selectors":[["aria/Save","aria/[role=\"generic\"]"],["span"]],"offsetX":3,"offsetY":4}`, `click css:css=span`},
		{`{"type":"doubleClick","selectors":["canvas"],"offsetX":3.4,"offsetY":4}`, `click count:2 css:css=canvas x:3 y:4`},
		{`{"type":"change","value":"${x}","selectors":["#a"],"frame":[0,2]}`, `type css:iframe,frame >> nth=0 >> frame >> iframe,frame >> nth=2 >> frame >> #a text:${x}`},
		{`{"type":"keyDown","key":"Meta"},{"type":"keyDown","key":"k"},{"type":"keyUp","key":"Meta"},{"type":"keyUp","key":"k"},{"type":"keyDown","key":" "},{"type":"keyDown","key":"ArrowLeft"}`, `press key:ControlOrMeta+k; press key:Space; press key:ArrowLeft`},
		{`{"type":"keyDown","key":"h"},{"type":"change","value":"hunter2","selectors":["aria/Contraseña"]}`, `type name:Contraseña text:<password>`},
		{`{"type":"scroll","y":300},{"type":"scroll","y":100}`, `scroll dy:300; scroll dy:-200`},
		{`{"type":"waitForElement","selectors":["li"],"operator":"<=","count":3,"properties":{"checked":true}}`, `wait css:li >> is=:checked,[aria-checked="true"] >> nth=3 gone:true`},
	} {
		if steps, _ := imported(t, "a.json", recordingOf(c.recorded)); steps != c.steps {
			t.Errorf("%s\ngot  %s\nwant %s", c.recorded, steps, c.steps)
		}
	}
}

func TestWhatCannotBeTakenIsRefusedWithItsLine(t *testing.T) {
	const start = "await page.goto('http://a.test');\n// if login\n"
	for _, c := range []struct{ path, text, want string }{
		{"a.js", start + "await page\n  .locator('a')\n  .evaluate(hunter2)", "line 5: a flow has nothing for evaluate()"},
		{"a.js", start + "await login(page, 'hunter2')", "line 3: a flow has nothing for login()"},
		{"a.js", start + "if (a) { await page.click('a') }", "line 3: a flow is a plain list"},
		{"a.js", start + "const f = () => test.step('', f)", "line 3: a flow is a plain list"},
		{"a.js", start + "await page.fill('a', hunter2)", "line 3: fill() lacks a plain value"},
		{"a.js", start + "await page.fill('a', 'hunter2)", "line 3: this is not JavaScript"},
		{"a.js", start + `await page.fill('a', '\0x\0')`, "line 3: a text holds the character NUL"},
		{"a.js", start + "await page.click('a', {trial: true})", "line 3: a flow has nothing for the option trial"},
		{"a.js", start + "await page.click('a:near(b)')", "line 3: a flow cannot take this kind of selector"},
		{"a.js", start + "await page.press('a', 'hunter2')", "line 3: a flow cannot press"},
		{"a.js", start + "await page.route('**', r => r.abort())", "line 3: a flow has nothing for route()"},
		{"a.js", start + "await page.goto('http://ada:hunter2@a.test')", "line 3: the address holds a user"},
		{"a.js", start + "await page.goto('file:///a')", "line 3: a flow opens only http"},
		{"a.js", start + "await page2.click('a')", "line 3: this page has not been opened"},
		{"a.js", start + "await expect(page).toHaveURL(/a|b/)", "line 3: a flow waits for a plain part"},
		{"a.js", start + "await expect(page.locator('a')).toHaveScreenshot()", "line 3: a flow has nothing for toHaveScreenshot()"},
		{"a.js", start + strings.Repeat("await page.click('a')\n", 600), "line 502: a flow has 500 steps at most"},
		{"a.ts", "test('a', () => {})\ntest('b', () => {})", "line 2: a second test"},
		{"a.js", "const puppeteer = require('puppeteer');", "line 1: this is a script for Puppeteer"},
		{"a.js", "", "holds no action"},
		{"a.py", "page.goto('http://a.test')", "--target playwright-test"},
		{"a.json", "{\n\"steps\": [hunter2]}", "line 2: not valid JSON"},
		{"a.json", "[]", `has a list of "steps"`},
		{"a.json", recordingOf(`{"type":"close"},` + "\n" + `{"type":"waitForExpression"}`), "line 3: a flow runs no JavaScript"},
		{"a.json", recordingOf(`{"type":"customStep"}`), `line 2: a flow has nothing for a step of the type "customStep"`},
		{"a.json", recordingOf(`{"type":"click"}`), "line 2: the step has no selectors"},
		{"a.json", recordingOf(`{"type":"change","selectors":["a"],"value":7}`), "line 2: this step's value has the wrong type"},
	} {
		if _, _, err := Read(c.path, c.text); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.200s\ngot  %v\nwant %s", c.text, err, c.want)
		}
	}
}

// FuzzRead asks that whatever is taken makes a file that can be read again.
func FuzzRead(f *testing.F) {
	paths, _ := filepath.Glob("../../../../testdata/import/*/*.*s*")
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if flow, _, err := Read("a", text); err == nil && !strings.Contains(text, varMark) {
			if _, err := flowfile.Parse("a", flowfile.Encode(flow)); err != nil {
				t.Error(err)
			}
		}
	})
}
