import { hunksIn, type FileDiff, type Hunk } from '../../shared/diff'
import type { Decision, LineComment } from '../../shared/review'
import { UserError } from '../support/errors'
import type { Differ } from '../text/diff/differ'
import { formatHunk } from '../text/diff/hunks'
import { counted, paragraphs } from '../text/words'
import { changesNothing, sidesOf, type Change } from './change'
import { withBytes } from './rebase'
import { listOf, quoted } from './wording'

/** What a decision makes of the changes that were shown. */
export interface Selection {
  /** What is to be written, by the change that it comes from. One that is kept whole maps to itself. */
  kept: Map<Change, Change>
  /** Something was dropped. */
  isPartial: boolean
  /** For the agent: what was dropped and said. */
  report: string
  /** The same for the card, in short. */
  remark: string
}

/** Throws UserError when the decision names what was not shown, or accepts a file that conflicts. */
export async function select(changes: Change[], decision: Decision, differ: Differ): Promise<Selection> {
  const { verdict, comments, reason } = decision
  const isAccepted = verdict === 'accept'
  const unknownHunks = new Set(isAccepted ? decision.rejectedHunks : [])
  const stranger = [...decision.rejectedFiles, ...comments.map(({ path }) => path)].find(
    (path) => !changes.some((change) => change.path === path),
  )
  if (stranger !== undefined) throw new UserError(`${stranger} is not part of this change, so nothing was done.`)

  const kept = new Map<Change, Change>()
  const [dropped, said, remarks]: [string[], string[], string[]] = [[], [], []]
  for (const change of changes) {
    const { path } = change
    const ownComments = comments.filter((comment) => comment.path === path)
    const diff = unknownHunks.size > 0 || ownComments.length > 0 ? await differ.describe(sidesOf(change)) : undefined
    said.push(...ownComments.map((comment) => commentInWords(comment, diff)))
    const hunks = diff ? hunksIn(diff) : []
    const rejected = hunks.filter(({ id }) => unknownHunks.delete(id))
    if (!isAccepted || decision.rejectedFiles.includes(path)) continue
    const rest = rejected.length === 0 ? change : await without(change, rejected, hunks.length, differ)
    if (!rest) continue
    if (change.conflict) throw new UserError(`This cannot be accepted. ${change.conflict}`)
    kept.set(change, rest)
    if (diff && rejected.length > 0) {
      const share = `${rejected.length} of ${counted(hunks.length, 'hunk')} in ${path}`
      const list = quoted(rejected.map((hunk) => hunkInWords(hunk, diff)).join('\n'))
      dropped.push(`The person rejected ${share}. These lines were NOT changed; the rest of the file's were:\n${list}`)
      remarks.push(`Dropped ${share}.`)
    }
  }
  if (unknownHunks.size > 0) throw new UserError('A rejected hunk is not part of this change, so nothing was done.')

  const lost = changes.filter((change) => !kept.has(change))
  if (kept.size > 0 && lost.length > 0) {
    dropped.unshift(`The person rejected all of the change to: ${lost.map(({ path }) => path).join(', ')}.`)
    remarks.unshift(`Dropped ${listOf(lost)}.`)
  }
  const words = reason?.trim()
  return {
    kept,
    isPartial: dropped.length > 0,
    report: paragraphs(...dropped, words && `The person said: ${words}`, ...said),
    remark: [...remarks, words, ...comments.map(({ line, text }) => `Line ${line}: ${text}`)]
      .filter(Boolean)
      .join('\n'),
  }
}

/** Undefined when nothing is left of the change. A move outlives its hunks. */
async function without(change: Change, rejected: Hunk[], total: number, differ: Differ): Promise<Change | undefined> {
  const { before, after, movedFrom } = change
  if (rejected.length === total) return movedFrom === undefined ? undefined : { ...change, after: before }
  const model = after ?? before
  const rest = {
    ...change,
    after: model && (await withBytes(model, await differ.subset({ ...sidesOf(change), rejected }))),
  }
  return changesNothing(rest) ? undefined : rest
}

function hunkInWords(hunk: Hunk, { body }: FileDiff): string {
  const cell = body.kind === 'notebook' ? body.cells.find(({ source }) => source.hunks.includes(hunk)) : undefined
  return (cell ? `In cell ${cell.cellId}:\n` : '') + formatHunk(hunk)
}

/** The line is quoted, since its number may not hold once hunks are dropped. */
function commentInWords({ path, cellId, side, line, text }: LineComment, diff: FileDiff | undefined): string {
  const body = diff?.body
  const cell = body?.kind === 'notebook' ? body.cells.find((each) => each.cellId === cellId) : undefined
  const source = body?.kind === 'text' ? body : cell?.source
  const whole = source?.hunksOnly ? undefined : source?.[side === 'new' ? 'after' : 'before']
  const content = whole?.split('\n', line)[line - 1]?.trim().slice(0, 200).toWellFormed()
  const place = `line ${line} of the ${side === 'new' ? 'proposed' : 'old'} ${cell ? `cell ${cell.cellId} of ` : ''}${path}`
  return `The person commented on ${place}${content ? ` (\`${content}\`)` : ''}: ${text}`
}
