import { statSync } from 'node:fs'
import { applyEdits, modify } from 'jsonc-parser'
import type { SettingsFileView, SettingsScope } from '../../shared/settings'
import type { SettingsFile } from '../../shared/settings-schema'
import { isMissing, messageOf, UserError } from '../support/errors'
import { readOptional } from '../support/read-optional'
import { parseSettings, type ParsedSettings } from './parse'

const MAX_BYTES = 1024 * 1024

export interface SettingsEdit {
  before: Buffer | undefined
  after: Buffer
  /** What those very bytes say. */
  values: Record<'before' | 'after', SettingsFile>
}

export interface SettingsSource {
  readonly path: string
  /** The file as it is now. While it is invalid, `values` are its last good ones. */
  view(): SettingsFileView
  /** Computes the file with one key changed, keeping comments and layout. Null removes the key. */
  edit(key: string[], value: unknown): SettingsEdit
}

export const describeProblem = (path: string, problem: string): string => `${path} is not valid: ${problem}.`

/** Empty for a file that is not there. */
export function readSettingsText(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats) return ''
    if (!stats.isFile() || stats.size > MAX_BYTES) throw new UserError('it must be a file of at most 1 MB')
  } catch (error) {
    if (isMissing(error)) return ''
    throw error
  }
  return new TextDecoder('utf-8', { fatal: true }).decode(readOptional(path))
}

export function openSettingsSource(path: string, scope: SettingsScope): SettingsSource {
  let last: { text?: string; view: SettingsFileView } = { view: { path, values: {} } }

  function view(): SettingsFileView {
    let text: string | undefined
    let parsed: ParsedSettings
    try {
      text = readSettingsText(path)
      if (text === last.text) return last.view
      parsed = parseSettings(text, scope)
    } catch (error) {
      parsed = { problem: messageOf(error) }
    }
    last = { text, view: { path, values: parsed.values ?? last.view.values, problem: parsed.problem } }
    return last.view
  }

  function edit(key: string[], value: unknown): SettingsEdit {
    const { problem } = view()
    if (problem) throw new UserError(`${describeProblem(path, problem)} Mend it in an editor; Stet leaves it as it is.`)
    const before = readOptional(path)
    const [, bom = '', body = ''] = /^(\uFEFF?)([\s\S]*)$/.exec(before?.toString() ?? '') ?? []
    const text = body.trim() === '' ? '{}\n' : body
    const formattingOptions = { insertSpaces: true, tabSize: 2 }
    const edited = applyEdits(text, modify(text, key, value ?? undefined, { formattingOptions }))
    const result = parseSettings(edited, scope)
    if (result.problem) throw new UserError(`That setting was not saved: ${result.problem}.`)
    const values = { before: parseSettings(text, scope).values ?? {}, after: result.values ?? {} }
    return { before, after: Buffer.from(bom + edited), values }
  }

  return { path, view, edit }
}
