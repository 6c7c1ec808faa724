import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser'
import type { ZodError } from 'zod'
import type { SettingsScope } from '../../shared/settings'
import { USER_ONLY_KEYS } from '../../shared/settings-defaults'
import { settingsFileSchema, type SettingsFile } from '../../shared/settings-schema'

export const PROJECT_SETTINGS_PATH = '.stet/settings.json'

export type ParsedSettings = { values: SettingsFile; problem?: undefined } | { values?: undefined; problem: string }

/** Comments and trailing commas are allowed, and an empty text is an empty object. */
export function parseJson(text: string): { json?: unknown; problem?: string } {
  const errors: ParseError[] = []
  const json: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  const [error] = errors
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length
    return { problem: `line ${line} is not valid JSON (${printParseErrorCode(error.error)})` }
  }
  return { json: json === undefined ? {} : json }
}

export const describeIssues = ({ issues }: ZodError): string =>
  issues.map(({ path, message }) => (path.length > 0 ? `"${path.join('.')}": ${message}` : message)).join('; ')

/** A problem names the key or the line. */
export function parseSettings(text: string, scope: SettingsScope): ParsedSettings {
  // Without a file, no schema has to be built.
  if (text === '') return { values: {} }
  const { json, problem } = parseJson(text)
  if (problem) return { problem }
  const result = settingsFileSchema.safeParse(json)
  if (!result.success) return { problem: describeIssues(result.error) }
  const forbidden = scope === 'project' && USER_ONLY_KEYS.find((key) => key in result.data)
  if (forbidden) return { problem: `"${forbidden}" can be set only in your own settings, not in a project's` }
  return { values: result.data }
}
