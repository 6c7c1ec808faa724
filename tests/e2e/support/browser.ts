import type { LaunchOptions } from '@playwright/test'
import which from 'which'

// The headless shell has no browser interface to draw, so it starts much sooner.
const NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome']

/** The browser named by STET_TEST_BROWSER, else Chromium on PATH, else an installed Chrome. */
export function browserOptions(): LaunchOptions {
  const executablePath =
    process.env.STET_TEST_BROWSER ?? NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean)
  const args = ['--disable-gpu', '--disable-quic']
  return executablePath ? { executablePath, args } : { channel: 'chrome', args }
}
