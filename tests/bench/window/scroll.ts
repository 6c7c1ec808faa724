import type { Locator, Page } from '@playwright/test'

/** Turns the wheel over the middle of `target`, one notch to a frame. */
export async function scroll(page: Page, target: Locator, pixels: number, notches: number) {
  await target.hover()
  for (let notch = 0; notch < notches; notch++) {
    await page.mouse.wheel(0, pixels)
    await page.evaluate(() => new Promise(requestAnimationFrame))
  }
}
