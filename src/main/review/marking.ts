// What the person does to one file of an open review. Each throws UserError, and changes nothing, when it is refused.
import type { Choice, LineComment, NewComment } from '../../shared/review'
import { UserError } from '../support/errors'
import { choose } from './file/choices'
import type { FileUnderReview } from './file/file-under-review'
import { keptInputOf } from './file/texts'
import type { Review } from './records'
import type { ReviewState } from './review-state'

const QUOTE_CHARACTERS = 200

export interface FileName {
  id: string
  file: number
}

export function fileOf(files: FileUnderReview[], id: number): FileUnderReview {
  const file = files.find((each) => each.id === id)
  if (!file) throw new UserError('That file is not part of this change any more, so nothing was done.')
  return file
}

function assertIsAsSeen({ derived, proposed }: FileUnderReview, version: string): void {
  if (derived?.version !== version) throw new UserError(`${proposed.path} has changed since you saw it. Look again.`)
}

function changeFile(
  state: ReviewState,
  { id, file }: FileName,
  change: (file: FileUnderReview, review: Review) => Promise<FileUnderReview> | FileUnderReview,
): Promise<void> {
  return state.withOpen(id, async (review) => {
    const files = state.store.files(review)
    const old = fileOf(files, file)
    const changed = await change(old, review)
    const next = files.map((each) => (each === old ? changed : each))
    // Rejecting the lines or the move that conflict can end a conflict, and keeping them can begin one.
    const isRefitted = changed.kept !== old.kept && (old.conflict !== undefined || changed.kept.path !== old.kept.path)
    await state.revise(review, isRefitted ? await state.fitted(review, next, new Set([old.base.path])) : next)
  })
}

export const chooseIn = (state: ReviewState, request: FileName & { choice: Choice }): Promise<void> =>
  changeFile(state, request, (file, review) => choose(file, request.choice, state.textsOf(review)))

export const tick = (state: ReviewState, request: FileName & { version: string; isTicked: boolean }): Promise<void> =>
  changeFile(state, request, (file) => {
    if (!request.isTicked) return { ...file, isTicked: false, lastLook: undefined }
    assertIsAsSeen(file, request.version)
    return { ...file, isTicked: true, lastLook: file.proposed, needsAnotherLook: undefined }
  })

export const addComment = (
  state: ReviewState,
  request: FileName & { version: string; comment: NewComment },
): Promise<void> =>
  changeFile(state, request, async (file, review) => {
    assertIsAsSeen(file, request.version)
    const texts = state.textsOf(review)
    const shown = await keptInputOf(file, texts)
    const [place] = await texts.differ.followLines({ from: shown, to: shown, places: [request.comment] })
    if (place?.text === undefined) throw new UserError(`${file.proposed.path} has no such line to comment on.`)
    const comment: LineComment = {
      ...request.comment,
      quote: place.text.trim().slice(0, QUOTE_CHARACTERS).toWellFormed(),
    }
    return { ...file, comments: [...file.comments.filter(({ id }) => id !== comment.id), comment] }
  })

export const editComment = (
  state: ReviewState,
  request: FileName & { comment: string; text: string | null },
): Promise<void> =>
  changeFile(state, request, (file) => {
    const { comment: id, text } = request
    if (text === null) return { ...file, comments: file.comments.filter((comment) => comment.id !== id) }
    if (!file.comments.some((comment) => comment.id === id)) throw new UserError('That comment has been removed.')
    return { ...file, comments: file.comments.map((comment) => (comment.id === id ? { ...comment, text } : comment)) }
  })
