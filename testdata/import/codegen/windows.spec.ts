import { test, expect } from '@playwright/test';

test('test', async ({ page }) => {
  await page.goto('http://127.0.0.1:8123/windows');
  await page.locator('iframe[name="checkout"]').contentFrame().getByRole('button', { name: 'Pay' }).click();
  const page1Promise = page.waitForEvent('popup');
  await page.getByRole('link', { name: 'Help' }).click();
  const page1 = await page1Promise;
  await page1.getByRole('button', { name: 'Pay' }).click();
  await page.getByRole('button', { name: 'Pay' }).click();
  const downloadPromise = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Receipt' }).click();
  const download = await downloadPromise;
  page.once('dialog', dialog => {
    console.log(`Dialog message: ${dialog.message()}`);
    dialog.dismiss().catch(() => {});
  });
  await page.getByRole('button', { name: 'Delete' }).click();
});