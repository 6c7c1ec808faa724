// The lines that the commands print.
import type { EntryFile } from '../../../shared/timeline'

const FILES_SHOWN = 20

/** Names and labels come from anywhere, and must not steer the terminal. */
export const printableLine = (text: string): string =>
  text.replace(/\p{Cc}/gu, (character) =>
    character === '\n' ? '\\n' : `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`,
  )

export const linesOf = (lines: string[]): string => lines.map((line) => `${printableLine(line)}\n`).join('')

export const print = (lines: string[]): void => void process.stdout.write(linesOf(lines))

export const printJson = (value: unknown): void => void process.stdout.write(`${JSON.stringify(value, null, 2)}\n`)

/** On standard error, since standard output is a program's, the agent's or a patch. */
export const tell = (lines: string[]): void => void process.stderr.write(linesOf(lines))

export const warn = (warnings: string[]): void => tell(warnings.map((text) => `Warning: ${text}`))

export function nameOf({ path, folder, movedFrom, unstored }: EntryFile): string {
  return `${path}${folder ? '/' : ''}${movedFrom ? ` (from ${movedFrom})` : ''}${unstored ? ' (not stored)' : ''}`
}

export function fileLines(files: EntryFile[]): string[] {
  const lines = files.slice(0, FILES_SHOWN).map((file) => `    ${file.change.padEnd(8)}  ${nameOf(file)}`)
  return files.length > FILES_SHOWN ? [...lines, `    and ${files.length - FILES_SHOWN} more`] : lines
}
