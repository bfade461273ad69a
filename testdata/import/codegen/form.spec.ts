import { test, expect } from '@playwright/test';

test('test', async ({ page }) => {
  await page.goto('http://127.0.0.1:8123/form');
  await page.getByRole('textbox', { name: 'Name *' }).click();
  await page.getByRole('textbox', { name: 'Name *' }).fill('Ada O\'Neil');
  await page.getByRole('textbox', { name: 'Password' }).click();
  await page.getByRole('textbox', { name: 'Password' }).fill('hunter2!');
  await page.getByRole('textbox', { name: 'Anything that the driver' }).click();
  await page.getByRole('textbox', { name: 'Anything that the driver' }).fill('costs ${x} \\ "net"');
  await page.getByRole('textbox', { name: 'Day' }).fill('2031-03-09');
  await page.getByLabel('Size SmallMedium').selectOption('m');
  await page.getByRole('checkbox', { name: 'Gift wrap' }).check();
  await page.getByRole('checkbox', { name: 'News' }).uncheck();
  await page.getByRole('radio', { name: 'Cash' }).check();
  await page.locator('input[name="shipping"]').click();
  await page.locator('input[name="shipping"]').fill('Köln');
  await page.getByTestId('message').click();
  await page.getByTestId('message').fill('two\nlines');
  await page.getByRole('button', { name: 'Picture' }).setInputFiles('cat.txt');
  await expect(page.locator('input[name="shipping"]')).toHaveValue('Köln');
  await expect(page.getByRole('checkbox', { name: 'Gift wrap' })).toBeChecked();
  await expect(page.locator('input[name="billing"]')).toBeEmpty();
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(page.getByRole('heading', { name: 'Thank you' })).toBeVisible();
  await expect(page.getByRole('paragraph')).toContainText('Order 4711 is on its way.');
  await expect(page.getByRole('list')).toMatchAriaSnapshot(`
    - listitem:
      - link "Another order":
        - /url: /form
    `);
});