import { useEffect, useRef, useState, type RefObject } from 'react'
import type { Choice, ReviewedFile } from '../../shared/review'
import { runAction } from '../actions'
import { revealEnd } from '../conversation/reveal'
import type { TextDiffHandle } from '../diff/text-source'
import { offerLentCommands } from '../draft/not-applied'
import { useDraftStatus, type LoadedStatus } from '../draft/use-draft-status'
import { plural, showToast } from '../ui'
import { decide, inOrder, sendChoice } from './state/commands'
import { useEarlierChoices } from './state/earlier-choices'
import { useArrivedRevision } from './state/own-revisions'
import { summaryOf, type OpenReview } from './state/store'
import { useUnsavedEdit, type UnsavedEdit } from './state/unsaved-edit'
import { useView, type Verdict, type View } from './state/view'

/** Long enough that a click meant for one revision does not accept the next. */
const NEW_REVISION_PAUSE_MS = 600

/** An open review, as a card or the page draws it. */
export interface Review extends OpenReview, View {
  id: string
  edit: UnsavedEdit | undefined
  /** Why it cannot be accepted as it stands. */
  obstacle: string | undefined
  /** It has rejections from an older version of Stet. */
  mustChooseAgain: boolean
  /** A revision from elsewhere is not drawn yet, or only just. */
  isJustRevised: boolean
  /** A draft's runs and state. */
  draft: LoadedStatus
  /** The view that the cursor is in. */
  cursorView: RefObject<TextDiffHandle | null>
  reasonField: RefObject<HTMLInputElement | null>
  checkField: RefObject<HTMLInputElement | null>
  choose(file: ReviewedFile, choice: Choice): void
  /** `onApplied` is called once a draft is written whole. */
  decide(verdict: Verdict, onApplied?: () => void): void
  /** Takes the focus back to the card or the page, from a control that is about to go. */
  refocus(): void
}

/** Leaves the page for the end of the conversation, where the agent has been given work. */
export function followAgent(): void {
  runAction('prompt.focus')
  revealEnd()
}

export function useReview({ summary, files }: OpenReview, refocus: () => void): Review {
  const { id } = summary
  const view = useView(id)
  const edit = useUnsavedEdit(id)
  const mustChooseAgain = useEarlierChoices(summary)
  const cursorView = useRef<TextDiffHandle>(null)
  const reasonField = useRef<HTMLInputElement>(null)
  const checkField = useRef<HTMLInputElement>(null)
  const draft = useDraftStatus(summary)

  // A choice that was refused is as much of a surprise as a new revision.
  const news = `${useArrivedRevision(summary)} ${view.refusals}`
  const [seen, setSeen] = useState(news)
  const isDrawn = view.filesBehind === 0
  useEffect(() => {
    if (!isDrawn) return
    const timer = setTimeout(() => setSeen(news), NEW_REVISION_PAUSE_MS)
    return () => clearTimeout(timer)
  }, [news, isDrawn])
  const isJustRevised = seen !== news

  const ownObstacle = edit
    ? `Save or discard your edit of ${edit.path} first.`
    : mustChooseAgain
      ? 'Choose again first.'
      : undefined
  return {
    ...view,
    ...{
      id,
      summary,
      files,
      edit,
      mustChooseAgain,
      isJustRevised,
      draft,
      cursorView,
      reasonField,
      checkField,
      refocus,
    },
    obstacle: ownObstacle ?? summary.obstacle,
    choose: (file, choice) => void inOrder(id, () => sendChoice(id, file.id, choice)),
    decide(verdict, onApplied) {
      // The core's obstacle is looked at in its turn, since a choice that is on its way may remove it.
      if (verdict !== 'reject' && (ownObstacle || isJustRevised)) return
      if (draft.status?.isWorking) return
      refocus()
      void decide(summary, verdict).then((isTaken) => {
        if (!isTaken || summary.kind === 'card') return
        if (verdict === 'request-changes') followAgent()
        if (verdict !== 'accept') return
        offerLentCommands(summary.conversation, draft.status?.lent ?? [])
        const now = summaryOf(id)
        if (now?.status === 'applied') showToast(`Applied ${plural(now.keptCount, 'file')}`)
        else if (now?.status === 'open') showToast(`Applied all but ${plural(now.fileCount, 'file')} in conflict`)
        if (now?.status === 'applied') onApplied?.()
      })
    },
  }
}
