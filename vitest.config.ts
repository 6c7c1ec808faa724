import { defineConfig } from 'vitest/config'
import { modulePathPlugin } from './tests/support/module-path-plugin.ts'

export default defineConfig(({ mode }) => ({
  plugins: [modulePathPlugin()],
  test: {
    setupFiles: ['tests/support/setup.ts'],
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 20_000 } },
    ...(mode === 'bench'
      ? {
          include: ['tests/bench/*.bench.ts'],
          testTimeout: 900_000,
          fileParallelism: false,
          disableConsoleIntercept: true,
          execArgv: ['--expose-gc'],
        }
      : { include: ['tests/**/*.test.ts'], testTimeout: 60_000, maxWorkers: 2 }),
  },
}))
