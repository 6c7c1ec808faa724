import pLimit from 'p-limit'
import { hunksIn, type DiffNote, type FileDiff } from '../../shared/diff'
import type { Report } from '../support/errors'
import { hashSync } from '../support/hash'

const MOST_REMEMBERED = 2000

/** Gives each file's warnings of a likely secret. */
export type SecretScan = (diffs: FileDiff[]) => Promise<DiffNote[][]>

/** A scan starts a worker, so answers are remembered, and all that is asked during one scan goes into the next. */
export function createSecretScan(report: Report): SecretScan {
  const known = new Map<string, DiffNote[]>()
  const asked = new Map<string, FileDiff>()
  const inTurn = pLimit(1)
  const keyOf = (diff: FileDiff): string =>
    hashSync(
      hunksIn(diff)
        .map(({ id, newStart }) => `${id} ${newStart}`)
        .join(),
    )

  async function scanAsked(): Promise<void> {
    const due = [...asked].filter(([key]) => !known.has(key))
    asked.clear()
    if (due.length === 0) return
    const { secretNotesOf } = await import('../text/secrets')
    const found = await secretNotesOf(due.map(([, diff]) => ({ path: diff.path, hunks: hunksIn(diff) })))
    due.forEach(([key, { body }], index) => {
      // In a notebook the line would be one of some cell.
      const notes = (found[index] ?? []).map((note) => (body.kind === 'notebook' ? { ...note, line: undefined } : note))
      known.set(key, notes)
    })
  }

  return async (diffs) => {
    if (known.size > MOST_REMEMBERED && inTurn.activeCount === 0) known.clear()
    const keyed = diffs.map((diff) => [keyOf(diff), diff] as const)
    const unknown = keyed.filter(([key]) => !known.has(key))
    for (const [key, diff] of unknown) asked.set(key, diff)
    if (unknown.length > 0)
      await inTurn(scanAsked).catch((error: unknown) => report('look for secrets in an edit', error))
    // Silence must never pass for "no secret".
    return keyed.map(
      ([key]) => known.get(key) ?? [{ kind: 'secret', message: 'This could not be checked for secrets.' }],
    )
  }
}
