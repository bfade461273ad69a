// Usage: node record.cjs CHROME FOLDER, with the packages of package.json in NODE_PATH.
// Works the pages in site/ with real input while Playwright's recorder watches, and writes what that generates to
// FOLDER. The files in codegen/ are its output, unedited but for the port. It also checks recorder/ against the schema.
'use strict';
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const {once} = require('node:events');
const {setTimeout: pause} = require('node:timers/promises');
// Its own tests' switches: no window for the inspector, and a toolbar that a locator can find.
Object.assign(process.env, {PWTEST_CLI_HEADLESS: '1', PWTEST_UNDER_TEST: '1'});
const {chromium} = require('playwright-core');
const {parse} = require('@puppeteer/replay');

const [executablePath, folder] = process.argv.slice(2);

/** Each job is a file's name, the recorder's target, and what a person does. */
const jobs = [
  ['form.spec.ts', 'playwright-test', async ({page, click, type, verify, done}) => {
    await type('[name=name]', "Ada O'Neil");
    await type('[name=password]', 'hunter2!');
    await type('[name=note]', 'costs ${x} \\ "net"');
    await done('fill', () => page.fill('[name=day]', '2031-03-09'));
    await done('selectOption', async () => { await page.focus('select'); await page.keyboard.press('m'); });
    for (const box of ['[name=gift]', '[name=news]', '[value=cash]']) await click(box);
    await type('[name=shipping]', 'Köln');
    await type('textarea', 'two\nlines');
    await done('setInputFiles', () => page.setInputFiles('[type=file]', {name: 'cat.txt', mimeType: 'text/plain', buffer: Buffer.from('cat')}));
    await verify('value', '[name=shipping]');
    await verify('value', '[name=gift]');
    await verify('value', '[name=billing]');
    await click('[value=save]');
    await page.waitForURL('**/done*');
    await verify('visibility', 'h1');
    await verify('text', 'main p');
    await verify('snapshot', 'ul');
  }],
  ['list.js', 'javascript', async ({page, click, type, done}) => {
    await click('a');
    await click('tr:nth-child(2) button');
    await type('tr:nth-child(2) input', '2');
    await click('li:nth-child(2) input');
    await click('p:nth-of-type(1)');
    await click('p:nth-of-type(2)', {clickCount: 2});
    await click('p:nth-of-type(3)', {button: 'right'});
    await page.keyboard.down('Shift');
    await click('p:nth-of-type(4)');
    await page.keyboard.up('Shift');
    await click('span[title]');
    await click('canvas', {dx: -40});
    await type('[aria-label=Search]', 'oolong');
    await done('press', () => page.keyboard.press('Enter'));
    await click('my-box button');
  }],
  ['windows.spec.ts', 'playwright-test', async ({page, click}) => {
    await click(page.frameLocator('[name=checkout]').locator('button'));
    const [popup] = await Promise.all([page.waitForEvent('popup'), click('a[target]')]);
    await popup.waitForLoadState();
    await click(popup.locator('button'));
    await page.bringToFront();
    await click('button >> nth=0');
    await Promise.all([page.waitForEvent('download'), click('a[download]')]);
    page.once('dialog', dialog => dialog.dismiss());
    await click('button >> nth=1');
  }],
];

async function record(browser, origin, [name, language, work]) {
  const context = await browser.newContext(), outputFile = path.resolve(folder, name);
  fs.rmSync(outputFile, {force: true});
  await context._showRecorder({language, mode: 'recording', outputFile, handleSIGINT: false});
  const page = await context.newPage();
  context.setDefaultTimeout(10000);
  const written = () => (fs.existsSync(outputFile) ? fs.readFileSync(outputFile, 'utf8') : '');
  /** Does something, and waits until the recorder has written one more line that fits a pattern. */
  const done = async (pattern, act) => {
    const count = () => written().match(new RegExp(pattern, 'g'))?.length ?? 0, before = count();
    await act();
    for (const deadline = Date.now() + 20000; count() <= before; await pause(50)) if (Date.now() > deadline) throw new Error(`no ${pattern} in\n${written()}`);
  };
  const point = async (target, {dx = 0, ...options} = {}) => {
    const locator = typeof target === 'string' ? page.locator(target).first() : target, {x, y, width, height} = await locator.boundingBox();
    await locator.page().mouse.move(x + width / 2 + dx, y + height / 2, {steps: 2});
    await locator.page().mouse.click(x + width / 2 + dx, y + height / 2, options);
  };
  const click = (target, options) => done(options?.clickCount ? 'dblclick' : 'click|check', async () => {
    await point(target, options);
    if (options?.button) await point('x-pw-action-item >> text=Right click');
  });
  const type = async (target, text) => { await click(target); await done('fill', () => page.keyboard.insertText(text)); };
  const verify = (tool, target) => done('expect\\(', async () => {
    await point(`x-pw-tool-item.${tool}`);
    await page.locator(`x-pw-tool-item.${tool}.toggled`).waitFor();
    await point(target);
    if (tool === 'text') await point('x-pw-tool-item.accept');
  });
  await done('goto', () => page.goto(`${origin}/${name.split('.')[0]}`));
  await work({page, click, type, verify, done});
  await context.close();
  fs.writeFileSync(outputFile, written().replaceAll(origin, 'http://127.0.0.1:8123'));
}

async function main() {
  for (const name of fs.readdirSync(path.join(__dirname, 'recorder'))) parse(JSON.parse(fs.readFileSync(path.join(__dirname, 'recorder', name), 'utf8')));
  const server = http.createServer((request, response) => fs.readFile(path.join(__dirname, 'site', `${path.basename(request.url.split('?')[0])}.html`), (_, html = '') => {
    response.setHeader('Content-Type', 'text/html; charset=utf-8').end(`<!doctype html>${html}`);
  })).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const browser = await chromium.launch({executablePath});
  try {
    for (const job of jobs) await record(browser, `http://127.0.0.1:${server.address().port}`, job);
  } finally {
    await browser.close();
    server.close();
  }
}

main().then(() => process.exit(0), error => { console.error(error); process.exit(1); });
