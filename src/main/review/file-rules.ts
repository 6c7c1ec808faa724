import { PROJECT_SETTINGS_PATH, parseSettings } from '../settings/parse'
import { textViewOf } from '../text/encoding'

/** V8's strings end near twice this. */
export const MAX_FILE_BYTES = 256 * 1024 * 1024

/** Stet's own settings and skills, and the project's MCP servers, are changed only on the person's word, in every mode. */
export const alwaysNeedsDecision = (path: string): boolean => /^(\.stet(\/|$)|\.mcp\.json$)/i.test(path)

export const isProjectSettings = (path: string): boolean => path.toLowerCase() === PROJECT_SETTINGS_PATH

/** Why these bytes may not stand at this path, if it is that of the project's settings. */
export const settingsProblem = (path: string, bytes: Buffer): string | undefined =>
  isProjectSettings(path) ? parseSettings(textViewOf(bytes), 'project').problem : undefined
