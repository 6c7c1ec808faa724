import { onTestFinished } from 'vitest'
import type { ProjectSettings } from '../../src/main/settings/types'
import { DEFAULT_SETTINGS } from '../../src/shared/settings-defaults'
import type { Settings } from '../../src/shared/settings-schema'
import { makeScratch, type Files } from './scratch'

/** A scratch project that is removed when the test ends, after whatever the test opened later is closed. */
export function scratch(files?: Files) {
  const made = makeScratch(files)
  onTestFinished(made.remove)
  return made
}

/** Settings held in memory. A test may change `values` as it goes. */
export function fixedSettings(overrides: Partial<Settings> = {}, { trusted = true } = {}) {
  const values: Settings = {
    ...DEFAULT_SETTINGS,
    permissions: { allow: [], deny: [] },
    hooks: { beforeWrite: [], afterWrite: [] },
    languageServers: [],
    sandbox: { hosts: [], read: [], write: [] },
    checks: [],
    ...overrides,
  }
  const settings: ProjectSettings = {
    current: () => values,
    problem: () => undefined,
    assertValid: () => undefined,
    isTrusted: () => trusted,
    saveAllowRule: async (rule) => void values.permissions.allow.push(rule),
  }
  return { ...settings, values }
}

/** A Report for tests: a failure in the background fails the run. */
export function failOnReport(doing: string, error: unknown): never {
  throw new Error(`Could not ${doing}`, { cause: error })
}
