import type { LaunchOptions } from '@playwright/test'
import which from 'which'

const NAMES = ['chromium', 'chromium-browser', 'google-chrome']

/** The browser named by STET_TEST_BROWSER, else Chromium on PATH, else an installed Chrome. */
export function browserOptions(): LaunchOptions {
  const executablePath =
    process.env.STET_TEST_BROWSER ?? NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean)
  const args = ['--disable-gpu', '--disable-quic']
  return executablePath ? { executablePath, args } : { channel: 'chrome', args }
}
