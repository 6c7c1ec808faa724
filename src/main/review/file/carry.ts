// The project or the agent changes a file under review, and the person's choices follow by position.
import { isFolder, isSameState, type FileState } from '../../history/file-state'
import { carry, versionsOf, type Versions } from '../../text/diff/versions'
import { rejected, unrejected } from './choices'
import {
  isSameContent,
  isSameVersion,
  markOf,
  normalised,
  type FileUnderReview,
  type FileVersion,
} from './file-under-review'
import { hasLines, keptInputOf, modeOf, withKeptContent, withMode, type ReviewTexts } from './texts'

type Moved = 'base' | 'proposed'

const statesOf = (file: FileUnderReview): Versions<FileState> => versionsOf((version) => file[version].state)

const withStates = (file: FileUnderReview, states: Versions<FileState>): FileUnderReview => ({
  ...file,
  ...versionsOf((version) => ({ path: file[version].path, state: states[version] })),
})

/** Undefined on a conflict. */
async function carryContent(
  file: FileUnderReview,
  moved: Moved,
  next: FileState,
  texts: ReviewTexts,
): Promise<{ file: FileUnderReview; isUnsure: boolean } | undefined> {
  const whole = carry(statesOf(file), moved, next, isSameContent)
  const asWhole = whole && { file: withStates(file, whole.versions), isUnsure: whole.isUnsure }
  if (isSameContent(file[moved].state, next)) return asWhole
  const follows = whole && !whole.isUnsure && isSameContent(file.kept.state, file.proposed.state)
  const isTextEdit = hasLines(file) && [file[moved].state, file.proposed.state].every((state) => state?.kind === 'file')
  const bytes = isTextEdit && !follows && (await texts.load(next))?.bytes
  const lines = bytes && (await texts.differ.carryKept({ ...(await keptInputOf(file, texts)), moved, next: bytes }))
  if (!lines) return asWhole && { ...asWhole, file: { ...asWhole.file, regions: undefined } }

  const proposed = moved === 'proposed' ? next : await texts.store(lines.proposed, modeOf(file.proposed.state))
  const shifted = withStates(file, { ...statesOf(file), proposed, [moved]: next })
  return { file: await withKeptContent(shifted, lines, texts), isUnsure: lines.isUnsure }
}

/** Where both changed the mode, the proposed one stands, since the card shows it. */
function withCarriedModes(from: FileUnderReview, to: FileUnderReview, moved: Moved, next: FileState): FileUnderReview {
  if (next?.kind !== 'file') return to
  const old = versionsOf((version) => modeOf(from[version].state ?? from.proposed.state))
  const modes = carry(old, moved, next.mode, Object.is)?.versions ?? { ...old, base: next.mode }
  return withStates(
    to,
    versionsOf((version) => withMode(to[version].state, modes[version])),
  )
}

/** The agent has changed the file again. What overlaps a choice leaves that choice standing, for another look. */
export async function withProposed(
  file: FileUnderReview,
  next: FileVersion,
  texts: ReviewTexts,
): Promise<FileUnderReview> {
  if (isSameVersion(file.proposed, next)) return file
  const wasRejected = markOf(file) === 'rejected'
  const content = await carryContent(file, 'proposed', next.state, texts)
  const carried = withCarriedModes(file, content?.file ?? file, 'proposed', next.state)
  const paths = versionsOf((version) => file[version].path)
  const keptPath = wasRejected
    ? paths.kept
    : (carry(paths, 'proposed', next.path, Object.is)?.versions.kept ?? paths.kept)
  const result = normalised({
    ...carried,
    proposed: next,
    kept: { ...carried.kept, path: keptPath },
    beforeRejection: undefined,
    isTicked: false,
  })
  if (markOf(result) === 'unchanged') return { ...result, needsAnotherLook: undefined }
  if (wasRejected) return { ...result, needsAnotherLook: 'The agent changed this file after you rejected it.' }
  if (!content?.isUnsure) return result
  return { ...result, needsAnotherLook: 'The agent changed what you had rejected or reworded. Your choice stands.' }
}

function conflictWith({ base, proposed }: FileUnderReview, present: FileState): string {
  const { path } = base
  if (present?.kind === 'unstored') {
    return present.reason === 'large' ? `${path} is too large to save before it is changed.` : `${path} cannot be read.`
  }
  if (!present) return `${path} does not exist any more.`
  if (!base.state) return `${path} now exists.`
  if (present.kind !== base.state.kind) return `${path} is now a ${present.kind}.`
  if (!proposed.state) return `${path} has changed, and deleting it would lose that change.`
  return present.kind === 'file'
    ? `${path} is now different in the lines that this edit changes.`
    : `${path} has changed.`
}

/** The project's file is now `present`. On a conflict the versions stay, so that it clears if the file is put back. */
export async function withBase(
  file: FileUnderReview,
  present: FileState,
  texts: ReviewTexts,
): Promise<FileUnderReview> {
  const { base, proposed } = file
  if (present?.kind === 'unstored') return { ...file, conflict: conflictWith(file, present) }
  if (isSameState(base.state, present)) return file.conflict ? { ...file, conflict: undefined } : file
  // Rejecting a file must not become a way to write over what conflicted with it.
  if (markOf(file) === 'rejected')
    return { ...rejected(await withBase(unrejected(file), present, texts)), isTicked: file.isTicked }

  const isOnlyAFolder = [base.state, proposed.state, present].every((state) => !state || isFolder(state))
  if (isOnlyAFolder) {
    const follows = proposed.state && (!base.state || !present)
    return normalised(
      withStates(file, { ...statesOf(file), ...(follows && { proposed: present, kept: present }), base: present }),
    )
  }
  const isReplaced =
    base.state && proposed.state && present?.kind !== base.state.kind && !isSameState(present, proposed.state)
  const content =
    isReplaced && markOf(file) !== 'unchanged' ? undefined : await carryContent(file, 'base', present, texts)
  if (!content) return { ...file, conflict: conflictWith(file, present) }
  return normalised({ ...withCarriedModes(file, content.file, 'base', present), conflict: undefined, isTicked: false })
}
