import type { DefaultSettings } from './settings-schema'

/** Keys that a project may not set, since a cloned repository could abuse them. */
export const USER_ONLY_KEYS = [
  'baseUrl',
  'mode',
  'theme',
  'editorCommand',
  'shell',
  'commands',
  'sandbox',
  'historyLimitMb',
  'draftsLimitMb',
  'provider',
  'providers',
  'agents',
] as const

export const DEFAULT_SETTINGS = {
  model: 'claude-opus-5-6',
  mode: 'review',
  theme: 'system',
  editorCommand: ['code', '--goto', '{file}:{line}'],
  historyLimitMb: 2000,
  draftsLimitMb: 5000,
  staleEdits: 'refuse',
  trimTrailingWhitespace: false,
} satisfies DefaultSettings
