import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser'
import type { SettingsScope } from '../../shared/settings'
import { USER_ONLY_KEYS } from '../../shared/settings-defaults'
import { settingsFileSchema, type SettingsFile } from '../../shared/settings-schema'

export const PROJECT_SETTINGS_PATH = '.stet/settings.json'

export type ParsedSettings = { values: SettingsFile; problem?: undefined } | { values?: undefined; problem: string }

/** Comments and trailing commas are allowed. A problem names the key or the line. */
export function parseSettings(text: string, scope: SettingsScope): ParsedSettings {
  const errors: ParseError[] = []
  const json: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  const [error] = errors
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length
    return { problem: `line ${line} is not valid JSON (${printParseErrorCode(error.error)})` }
  }
  const result = settingsFileSchema.safeParse(json === undefined ? {} : json)
  if (!result.success) {
    const problems = result.error.issues.map(({ path, message }) =>
      path.length > 0 ? `"${path.join('.')}": ${message}` : message,
    )
    return { problem: problems.join('; ') }
  }
  const forbidden = scope === 'project' && USER_ONLY_KEYS.find((key) => key in result.data)
  if (forbidden) return { problem: `"${forbidden}" can be set only in your own settings, not in a project's` }
  return { values: result.data }
}
