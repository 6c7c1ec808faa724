import type { Decision } from '../../shared/review'
import { UserError } from '../support/errors'
import type { Differ } from '../text/diff/differ'
import { counted, paragraphs } from '../text/words'
import { StaleFileError } from '../workspace/errors'
import type { Cause } from '../workspace/types'
import { changesNothing, fileChangesOf, pathsOf, type Change } from './change'
import { CHANGED_AT_THE_LAST_MOMENT } from './decide'
import { batchRevisionOf, combine, type Combined } from './overlay'
import type { Parts } from './parts'
import type { Proposal } from './proposals'
import { withBytes } from './rebase'
import { isStaged, refresh } from './refresh'
import { select, type Selection } from './selection'
import type { FileContent } from './types'
import { listOf } from './wording'
import { assertWritable, isAsChecked, runAfterHooks } from './write'

export interface BatchRevision {
  conversation: string
  revision: string
}

/** The staged proposals, if they are still those that the person saw. */
export async function claimBatch(parts: Parts, { conversation, revision }: BatchRevision): Promise<Proposal[]> {
  const staged = (await refresh(parts, conversation)).filter(isStaged)
  if (staged.length === 0) throw new UserError('Nothing is staged any more.')
  if (batchRevisionOf(staged) === revision) return staged
  throw new UserError('The staged edits have changed since you saw them, so nothing was done. Look again, then decide.')
}

/** Settles every staged proposal, with one write for all that is accepted. */
export async function decideBatch(parts: Parts, request: BatchRevision & { decision: Decision }): Promise<void> {
  const { conversation } = request
  const staged = await claimBatch(parts, request)
  const files = combine(staged)
  const selection = await select(files, request.decision, parts.differ)
  const changes = [...selection.kept.values()]
  const isAltered = changes.length === 0 || selection.isPartial
  const cause = causeOf(staged, changes)

  const fates: Proposal[] = []
  for (const proposal of staged) fates.push(await fateOf(proposal, files, selection, parts.differ))
  let entry: number | undefined
  if (changes.length > 0) {
    await assertWritable(parts, changes, !isAltered && staged.every(isAsChecked))
    for (const fate of fates) await parts.proposals.hold(fate)
    entry = await write(parts, conversation, changes, cause)
  }
  if (isAltered) parts.laneOf(conversation).alterations += 1
  parts.newErrors.drop(conversation, pathsOf(files.filter((file) => selection.kept.get(file) !== file)))
  for (const fate of fates)
    parts.proposals.save(fate.status === 'applied' ? { ...fate, entry, sharesEntry: true } : fate)

  const lead =
    changes.length === 0
      ? `The person rejected all of your staged edits (${listOf(files)}). Nothing was written.`
      : `The person reviewed your staged edits. ${isAltered ? 'What they kept' : 'All were accepted. It'} is now on disk: ${listOf(changes)}.`
  const hookFailure = await runAfterHooks(parts, changes, cause)
  parts.notices.add({ conversation, callId: staged[0]?.callId ?? '' }, paragraphs(lead, selection.report, hookFailure))
}

async function write(parts: Parts, conversation: string, changes: Change[], cause: Cause): Promise<number> {
  try {
    return (await parts.workspace.apply(fileChangesOf(changes), cause)).id
  } catch (error) {
    if (!(error instanceof StaleFileError)) throw error
    await refresh(parts, conversation)
    throw new UserError(`${error.message} ${CHANGED_AT_THE_LAST_MOMENT}`)
  }
}

/** The entry belongs to the latest turn that it holds work of. */
function causeOf(staged: Proposal[], changes: Change[]): Cause {
  const { cause = { author: 'agent', label: '' } } = staged.at(-1) ?? {}
  if (staged.length === 1) return cause
  return {
    ...cause,
    label: `Staged edits of ${changes.length > 2 ? counted(changes.length, 'file') : listOf(changes)}`,
  }
}

/** The proposal as settled, so that its card shows, and its Revert takes back, just what was written of it. */
async function fateOf(proposal: Proposal, files: Combined[], selection: Selection, differ: Differ): Promise<Proposal> {
  const written: Change[] = []
  for (const change of proposal.changes) {
    const left = await writtenPart(change, files, selection, differ)
    if (left && !changesNothing(left)) written.push(left)
  }
  if (written.length === 0) return { ...proposal, status: 'rejected', remark: selection.remark || undefined }
  const isWhole = proposal.changes.every((change) => written.includes(change))
  if (isWhole) return { ...proposal, status: 'applied' }
  return { ...proposal, status: 'applied', changes: written, revision: proposal.revision + 1, remark: selection.remark }
}

/** The same object when all of the change is written, and undefined when none is. */
async function writtenPart(
  change: Change,
  files: Combined[],
  { kept }: Selection,
  differ: Differ,
): Promise<Change | undefined> {
  const own = files.filter(({ members }) => members.includes(change))
  // A change that later ones cancelled is in no file, and goes the way of the batch.
  if (own.length === 0) return kept.size > 0 ? change : undefined

  // Where another file takes or leaves one of its two places, a move is shown as two files, and one may be dropped.
  const { movedFrom, ...asAdded } = change
  const source = own.length > 1 ? own.find(({ path }) => path === movedFrom) : undefined
  const file = own.find((each) => each !== source && kept.has(each))
  const rest = file && kept.get(file)
  if (!file || !rest) return source && kept.has(source) ? { ...asAdded, path: source.path, after: null } : undefined
  const whole = rest === file ? change : await narrowed(change, file, rest, differ)
  return source && !kept.has(source) ? { ...asAdded, before: null, after: whole.after } : whole
}

/** Drops from both sides of one change the hunks that were dropped from its file. */
async function narrowed(change: Change, shown: Change, written: Change, differ: Differ): Promise<Change> {
  const { path, encoding } = change
  const [base, ours] = [shown.after?.bytes, written.after?.bytes]
  const narrow = async (side: FileContent | null): Promise<FileContent | undefined> => {
    const bytes = side && base && ours && (await differ.merge({ path, encoding, base, ours, theirs: side.bytes }))
    return side && bytes ? withBytes(side, bytes) : undefined
  }
  const [before, after] = [await narrow(change.before), await narrow(change.after)]
  return { ...change, ...(before && after && { before, after }) }
}
