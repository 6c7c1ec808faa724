// The diffs that the window draws, each made when it is asked for.
import { hunksIn, type FileDiff, type Hunk } from '../../shared/diff'
import type { FileDiagnostics, ReviewedDiff, UntouchedErrors } from '../../shared/review'
import { UserError } from '../support/errors'
import type { Side } from '../text/diff/sides'
import { describeWithoutLines } from '../workspace/views'
import type { DraftProblems } from './draft/draft-problems'
import { keptChanges } from './file-list'
import {
  filesOfChanges,
  isWritten,
  movedFromOf,
  NO_LINES,
  shownVersionOf,
  summaryOfChange,
  type FileUnderReview,
  type FileVersion,
} from './file/file-under-review'
import { hasLines, keptInputOf, type ReviewTexts } from './file/texts'
import { fileOf, type FileName } from './marking'
import type { NewErrors } from './new-errors'
import { errorsIn, type ProblemFinder } from './problems'
import type { ReviewState } from './review-state'
import type { SecretScan } from './secret-scan'

function linelessDiffOf(file: FileUnderReview): FileDiff {
  const [base, proposed] = [file.base, shownVersionOf(file)]
  const { body } = describeWithoutLines({ path: proposed.path, before: base.state, after: proposed.state })
  return { ...summaryOfChange(base, proposed), counts: NO_LINES, notes: [], body }
}

const markedDiffOf = async (file: FileUnderReview, texts: ReviewTexts): Promise<FileDiff> =>
  hasLines(file) ? texts.differ.describeKept(await keptInputOf(file, texts)) : linelessDiffOf(file)

async function withSecretNotes(diff: FileDiff, scanForSecrets: SecretScan): Promise<FileDiff> {
  const [secrets = []] = await scanForSecrets([diff])
  return { ...diff, notes: [...secrets, ...diff.notes] }
}

export async function reviewedDiffOf(
  state: ReviewState,
  name: FileName,
  scanForSecrets: SecretScan,
): Promise<ReviewedDiff> {
  const review = state.store.review(name.id)
  const file = fileOf(state.store.files(review), name.file)
  const diff = await withSecretNotes(await markedDiffOf(file, state.textsOf(review)), scanForSecrets)
  const hadLines = file.base.state?.kind === 'file' && file.base.state.size > 0
  const canKeepLineEnds = hadLines && diff.notes.some(({ kind }) => kind === 'line-ends')
  return { ...diff, version: file.derived?.version ?? '', canKeepLineEnds }
}

export async function diffSinceLookOf(state: ReviewState, name: FileName): Promise<FileDiff> {
  const review = state.store.review(name.id)
  const file = fileOf(state.store.files(review), name.file)
  const { lastLook: base = file.base, proposed } = file
  return markedDiffOf({ ...file, base, kept: proposed, regions: undefined }, state.textsOf(review))
}

/** One version of a file that a call worked on, without the lines that were dropped from the file as a whole. */
async function withoutDropped(side: Side | null, file: FileUnderReview, texts: ReviewTexts): Promise<Side | null> {
  const { path, encoding, sides } = await keptInputOf(file, texts)
  if (!side || !sides.proposed || !sides.kept) return side
  const bytes = await texts.differ.merge({
    path,
    encoding,
    base: sides.proposed.bytes,
    ours: sides.kept.bytes,
    theirs: side.bytes,
  })
  return bytes ? { ...side, bytes } : side
}

export async function cardDiffOf(
  state: ReviewState,
  id: string,
  path: string,
  scanForSecrets: SecretScan,
): Promise<FileDiff> {
  const card = state.store.card(id)
  const review = state.store.review(card.review)
  const texts = state.textsOf(review)
  const files = filesOfChanges(card.changes, 1, card.encoding)
  const index = files.findIndex(({ proposed }) => proposed.path === path)
  const own = files[index]
  if (!own) throw new UserError(`${path} is not part of this change.`)
  const decided =
    review.status === 'applied' ? state.store.files(review).find((file) => file.id === card.files[index]) : undefined
  const written = decided && isWritten(decided) ? decided : undefined
  const shown = written && review.kind === 'card' ? { ...written, proposed: written.kept } : own
  if (!hasLines(shown)) return linelessDiffOf(shown)
  const load = async ({ state: version }: FileVersion): Promise<Side | null> => {
    const side = await texts.load(version)
    return written && shown === own && card.share === 'part' ? withoutDropped(side, written, texts) : side
  }
  const [before, after] = [await load(shown.base), await load(shown.proposed)]
  const input = { path: shown.proposed.path, movedFrom: movedFromOf(shown), before, after, encoding: card.encoding }
  return withSecretNotes(await texts.differ.describe(input), scanForSecrets)
}

/** The diff shows a rejected hunk's new lines, where the kept text has its old ones. */
function shownLineOf(hunks: Hunk[], keptLine: number): number {
  let line = keptLine
  for (const { mark, newStart, newLines, oldLines } of hunks) {
    if (mark === 'rejected' && line >= newStart + oldLines) line += newLines - oldLines
  }
  return line
}

interface ProblemSources {
  finder: ProblemFinder
  newErrors: NewErrors
  drafts: DraftProblems
}

export async function untouchedErrorsOf(
  state: ReviewState,
  id: string,
  { finder, newErrors, drafts }: ProblemSources,
): Promise<UntouchedErrors> {
  const review = state.store.review(id)
  const changes = keptChanges(state.store.files(review))
  if (review.kind !== 'card' || finder.needsCopy(changes)) return drafts.inUntouched(id)
  const card = { conversation: review.conversation, changes }
  const { results, count } = await newErrors.showing(card, finder.inOtherFiles(changes))
  const errors = [...results].flatMap(([path, result]) => errorsIn(path, result))
  return { errors, checkedCount: results.size, fileCount: count }
}

export async function problemsOf(
  state: ReviewState,
  name: FileName,
  { finder, newErrors, drafts }: ProblemSources,
): Promise<FileDiagnostics> {
  const review = state.store.review(name.id)
  const files = state.store.files(review)
  const file = fileOf(files, name.file)
  if (!isWritten(file) || !hasLines(file)) return { state: 'unsupported' }
  const { base, kept, encoding } = file
  function onCard(): Promise<FileDiagnostics> {
    const changes = keptChanges(files)
    const movedFrom = base.path === kept.path ? undefined : base.path
    const card = { conversation: review.conversation, changes, path: kept.path }
    const finding = finder.needsCopy(changes)
      ? drafts.inFile(review.id, kept.path)
      : finder.inFile(changes, { path: kept.path, movedFrom, encoding })
    return newErrors.showing(card, finding)
  }
  const result = await (review.kind === 'card' ? onCard() : drafts.inFile(review.id, kept.path))
  if (result.state !== 'checked' || !file.regions) return result
  const hunks = hunksIn(await markedDiffOf(file, state.textsOf(review)))
  return {
    ...result,
    introduced: result.introduced.map((problem) => ({ ...problem, line: shownLineOf(hunks, problem.line) })),
  }
}
