import { join } from 'node:path'
import type { SettingsFileView } from '../../shared/settings'
import { DEFAULT_SETTINGS } from '../../shared/settings-defaults'
import type { Settings, SettingsFile } from '../../shared/settings-schema'
import { writePrivately } from './home'
import { openSettingsSource, type SettingsSource } from './settings-file'

export interface UserSettings extends SettingsSource {
  set(key: string[], value: unknown): void
}

/** `onChange` is told of the values now, and of new ones before anything else sees them. */
export function openUserSettings(home: string, onChange?: (values: SettingsFile) => void): UserSettings {
  const source = openSettingsSource(join(home, 'settings.json'), 'user')
  let told: SettingsFile | undefined
  function view(): SettingsFileView {
    const file = source.view()
    if (file.values !== told) onChange?.((told = file.values))
    return file
  }
  view()
  return { ...source, view, set: (key, value) => writePrivately(source.path, source.edit(key, value).after) }
}

/** A later file's value wins. Lists add up. */
export function combineSettings(...files: SettingsFile[]): Settings {
  const all = <Item>(pick: (file: SettingsFile) => Item[] | undefined): Item[] =>
    files.flatMap((file) => pick(file) ?? [])
  const merged = { ...DEFAULT_SETTINGS, ...files.reduce((earlier, file) => ({ ...earlier, ...file }), {}) }
  const { mode = DEFAULT_SETTINGS.mode } = merged
  return {
    ...merged,
    mode: mode === 'batch' ? 'draft' : mode,
    permissions: { allow: all((file) => file.permissions?.allow), deny: all((file) => file.permissions?.deny) },
    hooks: { beforeWrite: all((file) => file.hooks?.beforeWrite), afterWrite: all((file) => file.hooks?.afterWrite) },
    languageServers: all((file) => file.languageServers),
    // The person's own server keeps its name, and with it the rules that they wrote for it.
    mcpServers: files.reduceRight<Settings['mcpServers']>((later, file) => ({ ...later, ...file.mcpServers }), {}),
    checks: [...new Set(all((file) => file.checks))],
    sandbox: {
      hosts: all((file) => file.sandbox?.hosts),
      read: all((file) => file.sandbox?.read),
      write: all((file) => file.sandbox?.write),
    },
  }
}
