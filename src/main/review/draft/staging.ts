import { hashesIn, isSameState, type Change } from '../../history/file-state'
import { hashSync } from '../../support/hash'
import { createYielder } from '../../support/yielding'
import { proposedStates } from '../file-list'
import { changesOfFiles, filesOfChanges, type FileUnderReview } from '../file/file-under-review'
import { expectedStates, fitFiles, layOver } from '../fit'
import { cardOf } from '../proposals'
import type { Review } from '../records'
import type { ReviewState } from '../review-state'
import type { Proposal } from '../types'

/** Without a call, such as for the person's terminal, it makes no card. */
export type DraftChange = Pick<Proposal, 'changes' | 'bytes' | 'encoding' | 'input'> &
  Partial<Pick<Proposal, 'callId' | 'tool' | 'cause'>>

export interface Staged {
  /** As they were laid over the draft. */
  changes: Change[]
  /** The draft had moved on beneath them, so its folder is behind. */
  wasMerged: boolean
  /** With `leaveConflicts`, those that did not fit. */
  leftOut: Change[]
}

export const signatureOfCall = ({ tool, input }: DraftChange): string | undefined =>
  input === undefined ? undefined : hashSync(JSON.stringify([tool, input]))

/** Moves the proposed state of a draft on. It runs in the conversation's order. */
export async function stage(
  state: ReviewState,
  draft: Review,
  change: DraftChange,
  { leaveConflicts = false } = {},
): Promise<Staged> {
  const { callId, tool = '', cause = draft.cause, bytes, encoding } = change
  const [files, texts, yieldIfDue] = [state.store.files(draft), state.textsOf(draft), createYielder()]
  await state.hold(draft, hashesIn(change.changes.flatMap(({ before, after }) => [before, after])), bytes)
  await yieldIfDue()
  const lastCall = signatureOfCall(change)
  const given = filesOfChanges(change.changes, draft.nextFile, encoding).map((file) => ({ ...file, lastCall }))
  const present = new Map([...expectedStates(given), ...proposedStates(files)])
  await yieldIfDue()
  const fitted = await fitFiles(given, present, texts)

  // What was done in the folder cannot be refused any more, so it stands, and the person is asked to look.
  const overriding = (file: FileUnderReview): FileUnderReview => ({
    ...file,
    base: { ...file.base, state: present.get(file.base.path) ?? null },
    conflict: undefined,
    needsAnotherLook: 'This was changed in the draft and in the project at once. It may undo your own change.',
  })
  const incoming = fitted.flatMap((file) => (!file.conflict ? [file] : leaveConflicts ? [] : [overriding(file)]))
  const changes = changesOfFiles(incoming, 'proposed')
  const laid = await layOver(files, incoming, texts)
  const idOf = new Map(incoming.map(({ proposed }, index) => [proposed.path, laid.ids[index] ?? 0]))
  const ids = filesOfChanges(changes).map(({ proposed }) => idOf.get(proposed.path) ?? 0)
  const hasCard = callId !== undefined && changes.length > 0 && draft.kind === 'draft'
  const cards = hasCard ? [cardOf({ callId, tool, cause, changes, encoding }, draft, ids)] : []
  await yieldIfDue()
  // The timeline names a draft by the task that began it, and not by the last round of comments.
  const [turn, turnTitle] = [cause.turn, draft.cause.turnTitle ?? cause.turnTitle]
  await state.revise(
    { ...draft, cause: { ...draft.cause, turn, turnTitle }, nextFile: draft.nextFile + given.length },
    laid.files,
    cards,
  )

  const wasMerged = fitted.some(
    ({ proposed }, index) => !isSameState(proposed.state, given[index]?.proposed.state ?? null),
  )
  const leftOut = leaveConflicts
    ? changesOfFiles(
        fitted.filter(({ conflict }) => conflict),
        'proposed',
      )
    : []
  return { changes, wasMerged, leftOut }
}
