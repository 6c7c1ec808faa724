import type { Choice } from '../../../shared/review'
import { UserError } from '../../support/errors'
import type { Refusable } from '../../text/diff/kept-edits'
import { isSameContent, markOf, normalised, type FileUnderReview, type FileVersion } from './file-under-review'
import { keptInputOf, modeOf, withKeptContent, withMode, type ReviewTexts } from './texts'

export function rejected(file: FileUnderReview): FileUnderReview {
  if (markOf(file) === 'rejected') return file
  return { ...file, kept: file.base, regions: undefined, beforeRejection: { kept: file.kept, regions: file.regions } }
}

export function unrejected(file: FileUnderReview): FileUnderReview {
  const { kept = file.proposed, regions } = (markOf(file) === 'rejected' && file.beforeRejection) || {}
  return { ...file, kept, regions, beforeRejection: undefined }
}

export function unlessRefused<Value extends object>(result: Refusable<Value>): Value {
  if (result.refusal !== undefined) throw new UserError(result.refusal)
  return result
}

/** The agent meant no change of line ends, so they are put right in its proposal too. */
async function withOldLineEnds(file: FileUnderReview, texts: ReviewTexts): Promise<FileUnderReview> {
  const before = await texts.load(file.base.state)
  if (!before) throw new UserError(`${file.proposed.path} is new, so it has no line ends to keep.`)
  const mended = async (version: FileVersion): Promise<FileVersion> => {
    const after = isSameContent(version.state, file.base.state) ? null : await texts.load(version.state)
    if (!after) return version
    const input = { before: before.bytes, after: after.bytes, encoding: file.encoding }
    return {
      ...version,
      state: await texts.store(unlessRefused(await texts.differ.withOldLineEnds(input)).bytes, after.mode),
    }
  }
  const [proposed, kept] = [await mended(file.proposed), await mended(file.kept)]
  return { ...file, proposed, kept, regions: undefined, keptLineEnds: true }
}

async function withChoice(file: FileUnderReview, choice: Choice, texts: ReviewTexts): Promise<FileUnderReview> {
  const { base, proposed, kept } = file
  if (choice.kind === 'file')
    return choice.keep ? unrejected(file) : { ...rejected(file), isTicked: true, lastLook: proposed }
  const chosen = { ...file, beforeRejection: undefined }
  switch (choice.kind) {
    case 'move':
      return { ...chosen, kept: { ...kept, path: (choice.keep ? proposed : base).path } }
    case 'mode':
      return {
        ...chosen,
        kept: { ...kept, state: withMode(kept.state, modeOf((choice.keep ? proposed : base).state)) },
      }
    case 'hunk': {
      const input = { ...(await keptInputOf(file, texts)), hunks: [choice.hunk], keep: choice.keep }
      return withKeptContent(chosen, unlessRefused(await texts.differ.chooseHunks(input)), texts)
    }
    case 'reword': {
      const input = { ...(await keptInputOf(file, texts)), rewording: choice }
      return withKeptContent(chosen, unlessRefused(await texts.differ.reword(input)), texts)
    }
    case 'keep-line-ends':
      return withOldLineEnds(chosen, texts)
  }
}

/** Throws UserError for a choice that does not fit the file as it is now. */
export async function choose(file: FileUnderReview, choice: Choice, texts: ReviewTexts): Promise<FileUnderReview> {
  if (file.conflict && (choice.kind === 'reword' || choice.kind === 'keep-line-ends')) {
    throw new UserError(`This cannot be edited. ${file.conflict}`)
  }
  return normalised({ ...(await withChoice(file, choice, texts)), needsAnotherLook: undefined })
}
