import type { Settings } from '../../shared/settings-schema'

/** The settings of an open project, as the rest of the core sees them. */
export interface ProjectSettings {
  /** What is in force now. A file that became invalid keeps its last good values. */
  current(): Settings
  /** What is wrong with the settings files, naming the key. Undefined while they are valid. */
  problem(): string | undefined
  /** Throws UserError, naming the key, while a settings file is invalid. */
  assertValid(): void
  /** The person trusts the project, so programs installed in it may run. */
  isTrusted(): boolean
  /** Adds a rule for this project alone, or to the person's own settings. */
  saveAllowRule(rule: string, reach: 'project' | 'everywhere'): Promise<void>
}
