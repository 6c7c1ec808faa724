import { defineConfig } from 'vitest/config'
import { modulePathPlugin } from './tests/support/module-path-plugin.ts'

export default defineConfig({
  plugins: [modulePathPlugin()],
  test: {
    include: ['tests/**/*.test.ts'],
    setupFiles: ['tests/support/setup.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 20_000 } },
  },
})
