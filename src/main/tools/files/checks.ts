// The checks that several writing tools share. Each throws a Refusal.
import { lstatSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { MAX_FILE_BYTES, settingsProblem } from '../../review/file-rules'
import type { FileContent } from '../../history/file-content'
import { isBinary, textViewOf } from '../../text/encoding'
import type { SeenFile } from '../reads/views'
import { Refusal } from '../refusals'
import type { ToolContext } from '../types'
import type { FileToChange } from './open'

const INSTRUCTION_FILE = /(^|[\\/])(AGENTS|CLAUDE|SKILL)\.md$/i

const isInstructionFile = (path: string): boolean => INSTRUCTION_FILE.test(path)

/** A secret that an instruction file has already does not block other changes to it. */
export async function checkSecrets(path: string, oldText: string, newText: string): Promise<void> {
  if (!isInstructionFile(path)) return
  const oldLines = new Set(oldText.split('\n'))
  const added = newText.split('\n').filter((line) => !oldLines.has(line))
  const { findSecrets } = await import('../../text/secrets')
  const [secrets = []] = await findSecrets([{ path, text: added.join('\n') }])
  if (secrets.length > 0) throw new Refusal(path, { kind: 'secret', secrets })
}

export function checkWellFormed(path: string, ...texts: string[]): void {
  if (!texts.every((text) => text.isWellFormed())) throw new Refusal(path, { kind: 'lone-surrogate' })
}

export function checkIsText({ path, content }: FileToChange, { reads }: ToolContext): void {
  if (content && isBinary(content.bytes, reads.nextViewOf(path)?.encoding)) throw new Refusal(path, { kind: 'binary' })
}

/** Deleting or moving through a link would act on another file than the one that was named. */
export function checkIsNoLink({ given }: FileToChange, { folder }: ToolContext): void {
  const { absolute, path } = folder.resolve(dirname(given))
  const stats = lstatSync(join(path === undefined ? absolute : folder.locate(path), basename(given)), {
    throwIfNoEntry: false,
  })
  if (stats?.isSymbolicLink()) throw new Refusal(given, { kind: 'symlink' })
}

export function checkWasRead({ path }: FileToChange, { reads }: ToolContext): SeenFile {
  const view = reads.viewOf(path)
  if (!view) throw new Refusal(path, { kind: 'unread', isUnsent: reads.nextViewOf(path) !== undefined })
  return view
}

export const isStale = ({ path, content }: FileToChange, { reads }: ToolContext): boolean =>
  reads.has(path) && reads.viewOf(path)?.hash !== content?.hash

/** The refusal carries the change, and so makes the agent's view current. */
export async function checkIsFresh(target: FileToChange, context: ToolContext): Promise<void> {
  if (!isStale(target, context)) return
  throw new Refusal(target.path, { kind: 'stale', notice: await context.reads.catchUp(target.path, target.content) })
}

/** The checks on what a file would hold, under its real name and under the one that led to it. */
export async function checkResult(
  { path, given, content }: FileToChange,
  after: FileContent,
  encoding?: string,
): Promise<void> {
  if (after.hash === content?.hash) throw new Refusal(path, { kind: 'no-change' })
  const size = after.bytes.length
  if (size > MAX_FILE_BYTES)
    throw new Refusal(path, { kind: 'too-large', size, limit: MAX_FILE_BYTES }, 'After this change, ')
  const instructions = [path, given].find(isInstructionFile)
  if (instructions !== undefined) {
    const before = content ? textViewOf(content.bytes, encoding) : ''
    await checkSecrets(instructions, before, textViewOf(after.bytes, encoding))
  }
  const problem = settingsProblem(path, after.bytes) ?? settingsProblem(given, after.bytes)
  if (problem !== undefined) throw new Refusal(path, { kind: 'invalid-settings', problem })
}
