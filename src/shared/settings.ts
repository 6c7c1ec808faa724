import { z } from 'zod'
import { command } from './command'
import type { McpFileView } from './mcp-settings'
import type { Settings, SettingsFile } from './settings-schema'

export const settingsScopeSchema = z.enum(['user', 'project'])
export type SettingsScope = z.infer<typeof settingsScopeSchema>

export interface SettingsFileView {
  path: string
  values: SettingsFile
  /** Why the file cannot be used. It names the key. */
  problem?: string
}

export interface TrustView {
  status: 'trusted' | 'declined' | 'undecided'
  /** What the project wants to run or allow, in words. Empty when trust would change nothing. */
  asks: string[]
  /** Identifies `asks`, so that an answer covers only what was shown. */
  fingerprint: string
}

/** A rule that can never match, and why. */
export interface RuleProblem {
  list: 'allow' | 'deny'
  rule: string
  problem: string
}

export const describeRuleProblem = ({ list, rule, problem }: RuleProblem, where: string): string =>
  `The ${list} rule ${rule} in ${where} can never match. ${problem}`

export interface SettingsView {
  effective: Settings
  user: SettingsFileView
  project?: SettingsFileView
  mcpFile?: McpFileView
  trust?: TrustView
  /** What the person always allows in this project. */
  ownRules?: string[]
  ruleProblems: Partial<Record<SettingsScope, RuleProblem[]>>
}

export const settingsCommands = {
  'settings.view': command<SettingsView>()(z.object({})),
  /** Changes one key in place. A null value removes it. */
  'settings.set': command()(z.object({ scope: settingsScopeSchema, key: z.array(z.string()).min(1), value: z.json() })),
  'settings.removeOwnRule': command()(z.object({ rule: z.string() })),
  'settings.trust': command()(z.object({ fingerprint: z.string(), trusted: z.boolean() })),
}

export type SettingsEvent = { type: 'settings.changed'; view: SettingsView }
