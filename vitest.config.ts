import { defineConfig, type TestUserConfig } from 'vitest/config'
import { modulePathPlugin } from './tests/support/module-path-plugin.ts'

const MODES: Record<string, TestUserConfig> = {
  test: {
    include: ['tests/**/*.test.ts'],
    exclude: process.platform === 'linux' ? [] : ['tests/main/sandbox/**'],
    testTimeout: 60_000,
    // Many tests wait on processes, so two cores have room for three.
    maxWorkers: 3,
  },
  install: { include: ['tests/install/*.install.ts'], testTimeout: 900_000 },
  live: { include: ['tests/live/*.live.ts'], testTimeout: 600_000, reporters: 'verbose' },
  bench: {
    include: ['tests/bench/*.bench.ts'],
    testTimeout: 900_000,
    fileParallelism: false,
    disableConsoleIntercept: true,
    execArgv: ['--expose-gc'],
  },
}

export default defineConfig(({ mode }) => ({
  plugins: [modulePathPlugin()],
  test: {
    setupFiles: ['tests/support/setup.ts'],
    hookTimeout: 60_000,
    expect: { requireAssertions: mode !== 'install', poll: { timeout: 20_000 } },
    ...MODES[mode],
  },
}))
