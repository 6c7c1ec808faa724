import type { ToolContext } from '../types'
import type { FileToChange } from './open'

/** Blanks at the end of a line mean something in these. */
const NEVER_TRIMMED = /\.(md|mdx|diff|patch)$/i

/** Whether changed lines lose their trailing blanks. What `.editorconfig` says of a file wins over the setting. */
export async function wantsTrimming({ path, absolute }: FileToChange, { settings }: ToolContext): Promise<boolean> {
  if (NEVER_TRIMMED.test(path)) return false
  const { parse } = await import('editorconfig')
  const { trim_trailing_whitespace: wanted } = await parse(absolute)
  return typeof wanted === 'boolean' ? wanted : settings.current().trimTrailingWhitespace
}
