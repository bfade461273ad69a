const { chromium } = require('playwright');

(async () => {
  const browser = await chromium.launch({
    headless: false
  });
  const context = await browser.newContext();
  const page = await context.newPage();
  await page.goto('http://127.0.0.1:8123/list');
  await page.getByRole('link', { name: 'Issues' }).click();
  await page.getByRole('row', { name: 'Milk jug 1 Remove' }).getByRole('button').click();
  await page.getByRole('row', { name: 'Milk jug 1 Remove' }).getByRole('spinbutton').click();
  await page.getByRole('row', { name: 'Milk jug 1 Remove' }).getByRole('spinbutton').fill('12');
  await page.getByRole('listitem').filter({ hasText: 'Coffee' }).getByRole('checkbox').check();
  await page.getByText('Read the terms and conditions').click();
  await page.getByText('Untitled').dblclick();
  await page.getByText('Report.txt').click({
    button: 'right'
  });
  await page.getByText('Second row').click({
    modifiers: ['Shift']
  });
  await page.getByTitle('Refresh').click();
  await page.locator('canvas').click({
    position: {
      x: 10,
      y: 30
    }
  });
  await page.getByRole('textbox', { name: 'Search' }).click();
  await page.getByRole('textbox', { name: 'Search' }).fill('oolong');
  await page.getByRole('textbox', { name: 'Search' }).press('Enter');
  await page.getByRole('button', { name: 'In a shadow' }).click();
  await page.close();

  // ---------------------
  await context.close();
  await browser.close();
})();