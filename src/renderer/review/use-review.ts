import { useEffect, useMemo, useRef, useState, type RefObject } from 'react'
import type { Amendment, Decision, ProposedFile } from '../../shared/review'
import { linesOn, type Place } from '../diff/places'
import type { TextDiffHandle } from '../diff/text-diff-view'
import { messageOf } from '../ui'
import type { Cursor } from './cursor'
import { isRejected, lostRejections, toDecision, type Draft, type Section } from './draft'
import { useDraft, type UpdateDraft } from './use-draft'

/** Long enough that a click meant for one revision does not accept the next. */
const NEW_REVISION_PAUSE_MS = 600

/** One revision of a card or of a batch. Whatever is sent through it names that revision. */
export interface Subject {
  revision: string | number
  files: ProposedFile[]
  /** What `review.diagnostics` or `review.batchDiagnostics` is asked about. */
  owner: { id: string } | { conversation: string }
  /** A turn waits on it, whose later edits can be accepted along with it. */
  offersRestOfTurn?: boolean
  amend(amendment: Amendment): Promise<void>
  decide(decision: Decision, acceptRestOfTurn: boolean): Promise<void>
}

export type Choice = 'accept' | 'accept-rest' | 'reject'

export interface Review {
  subject: Subject
  draft: Draft
  update: UpdateDraft
  cursor: Cursor | undefined
  moveTo(cursor: Cursor | undefined): void
  /** The view that the cursor is in. */
  cursorView: RefObject<TextDiffHandle | null>
  reasonField: RefObject<HTMLInputElement | null>
  /** The id of the comment that is being typed. */
  openComment: string | undefined
  setOpenComment(id: string | undefined): void
  addComment(section: Section, place: Place): void
  /** The line for the caret of an editor that was just opened. It is given once, so a remount takes no focus. */
  takeEditLine(): number | undefined
  startEditing(section: Section, line: number): void
  /** Answers whether the core took it. */
  amend(amendment: Amendment): Promise<boolean>
  decide(choice: Choice): void
  sending: Choice | 'amend' | undefined
  /** Why the core refused what was last sent. */
  refusal: string | undefined
  /** Why it cannot be accepted as it stands. */
  obstacle: string | undefined
  /** A new revision is coming or has only just been drawn. */
  isJustRevised: boolean
  isRevisionHeld: boolean
  /** Takes the focus back to the card, from a control that is about to go. */
  refocus(): void
}

interface ReviewOptions {
  draftId: string
  latest: Subject
  /** A newer revision is on its way. */
  isLoading: boolean
  refocus: () => void
}

export function useReview({ draftId, latest, isLoading, refocus }: ReviewOptions): Review {
  const [draft, update] = useDraft(draftId)
  const [cursor, moveTo] = useState<Cursor>()
  const cursorView = useRef<TextDiffHandle>(null)
  const reasonField = useRef<HTMLInputElement>(null)
  const [openComment, setOpenComment] = useState<string>()
  const editLine = useRef<number>(undefined)
  const [sending, setSending] = useState<Review['sending']>()
  const [refusal, setRefusal] = useState<string>()

  // A new revision waits while a comment is typed, since drawing it would take the field from under the keys.
  const [subject, setSubject] = useState(latest)
  if (subject !== latest && openComment === undefined) setSubject(latest)

  const [seenRevision, setSeenRevision] = useState(subject.revision)
  useEffect(() => {
    const timer = setTimeout(() => setSeenRevision(subject.revision), NEW_REVISION_PAUSE_MS)
    return () => clearTimeout(timer)
  }, [subject.revision])
  const isJustRevised = isLoading || subject.revision !== latest.revision || seenRevision !== subject.revision
  const obstacle = useMemo(() => obstacleOf(draft, subject.files), [draft, subject])

  async function send(what: Review['sending'], request: () => Promise<void>): Promise<boolean> {
    if (sending) return false
    setSending(what)
    setRefusal(undefined)
    try {
      await request()
      return true
    } catch (error) {
      setRefusal(messageOf(error))
      return false
    } finally {
      setSending(undefined)
    }
  }

  return {
    ...{ subject, draft, update, cursor, moveTo, cursorView, reasonField, openComment, setOpenComment },
    ...{ sending, refusal, obstacle, isJustRevised, refocus },
    isRevisionHeld: subject.revision !== latest.revision,
    addComment({ path, cellId, text }, place) {
      const id = crypto.randomUUID()
      const quote = linesOn(place.side, text)[place.line - 1] ?? ''
      update(({ comments }) => ({ comments: [...comments, { id, path, cellId, ...place, quote, text: '' }] }))
      setOpenComment(id)
    },
    startEditing({ path, cellId, text }, line) {
      update(({ editing }) => ({ editing: editing ?? { path, cellId, base: text.after, text: text.after } }))
      editLine.current = line
    },
    takeEditLine() {
      const line = editLine.current
      editLine.current = undefined
      return line
    },
    amend: (amendment) => send('amend', () => subject.amend(amendment)),
    decide(choice) {
      if (choice !== 'reject' && (obstacle || isJustRevised)) return
      refocus()
      const decision = toDecision(choice === 'reject' ? 'reject' : 'accept', draft, subject.files)
      void send(choice, () => subject.decide(decision, choice === 'accept-rest'))
    },
  }
}

function obstacleOf(draft: Draft, files: ProposedFile[]): string | undefined {
  if (files.length === 1 && files[0]?.conflict) return 'A conflict cannot be accepted.'
  if (draft.editing) return `Save or discard your edit of ${draft.editing.path} first.`
  const kept = files.filter((file) => !isRejected(draft, file))
  if (lostRejections(draft, files).length > 0) return 'Look at the new revision first.'
  if (kept.length === 0) return 'Nothing is left to accept.'
  const conflicting = kept.find((file) => file.conflict)
  return conflicting && `Reject ${conflicting.path} first: it has a conflict.`
}
