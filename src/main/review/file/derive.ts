import type { LineComment } from '../../../shared/review'
import { signatureOf } from '../../history/file-state'
import { hashSync } from '../../support/hash'
import { isSameContent, NO_LINES, type FileUnderReview } from './file-under-review'
import { hasLines, keptInputOf, type ReviewTexts } from './texts'

function versionOf({ base, proposed, kept, regions, encoding }: FileUnderReview): string {
  const versions = [base, proposed, kept].map(({ path, state }) => [path, signatureOf(state)])
  return hashSync(JSON.stringify([versions, regions, encoding])).slice(0, 16)
}

async function carriedComments(
  old: FileUnderReview,
  file: FileUnderReview,
  texts: ReviewTexts,
): Promise<LineComment[]> {
  const { comments } = file
  if (comments.length === 0) return comments
  const [from, to] = [await keptInputOf(old, texts), await keptInputOf(file, texts)]
  const places = await texts.differ.followLines({ from, to, places: comments })
  return comments.map((comment, index) => {
    const { line = comment.line, isReplaced } = places[index] ?? {}
    return { ...comment, line, ...(isReplaced && { isOutdated: true }) }
  })
}

/** Brings what follows from a file's versions up to date: its tally, and the places of its comments. */
export async function withDerived(
  file: FileUnderReview,
  old: FileUnderReview | undefined,
  texts: ReviewTexts,
): Promise<FileUnderReview> {
  const version = versionOf(file)
  if (version === file.derived?.version) return file
  const isCounted = hasLines(file) && !isSameContent(file.base.state, file.kept.state)
  const counts = isCounted ? await texts.differ.countKeptLines(await keptInputOf(file, texts)) : NO_LINES
  const comments = old ? await carriedComments(old, file, texts) : file.comments
  return { ...file, comments, derived: { version, counts } }
}
