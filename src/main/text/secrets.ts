import type { DiffNote, Hunk } from '../../shared/diff'
import { withThread, type Thread } from '../support/threads'
import type { SecretJobs } from './secrets-worker'
import workerPath from './secrets-worker?modulePath'

/** `kind` names the service or the sort of secret, and `line` counts from 1. */
export interface Secret {
  kind: string
  line: number
}

/** Less than this cannot hold a credential that the scanner knows. */
const MIN_CHARACTERS = 12

/**
 * Scans each text with secretlint. That runs in a worker of its own, which ends with the scan:
 * the library keeps timing records of every run, and so grows for as long as its thread lives.
 */
export function findSecrets(texts: { path: string; text: string }[]): Promise<Secret[][]> {
  return withThread(workerPath, (thread: Thread<SecretJobs>) =>
    Promise.all(
      texts.map(async ({ path, text }) => (text.length < MIN_CHARACTERS ? [] : thread.run('scan', path, text))),
    ),
  )
}

function addedLines(hunks: Hunk[]): { line: number; text: string }[] {
  return hunks.flatMap(({ newStart, lines }) =>
    lines
      .filter((text) => !text.startsWith('-'))
      .flatMap((text, index) => (text.startsWith('+') ? [{ line: newStart + index, text: text.slice(1) }] : [])),
  )
}

/** For each file, a warning for each likely secret on the lines that its hunks add. One call starts one worker. */
export async function secretNotesOf(files: { path: string; hunks: Hunk[] }[]): Promise<DiffNote[][]> {
  const added = files.map(({ path, hunks }) => ({ path, lines: addedLines(hunks) }))
  const found = await findSecrets(
    added.map(({ path, lines }) => ({ path, text: lines.map(({ text }) => text).join('\n') })),
  )
  return found.map((secrets, file) =>
    secrets.map(({ kind, line: index }) => {
      const line = added[file]?.lines[index - 1]?.line
      return { kind: 'secret', line, message: `This adds what looks like a secret (${kind}).` }
    }),
  )
}
