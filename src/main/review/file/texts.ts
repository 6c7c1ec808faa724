import { bytesByHash, contentOf } from '../../history/file-content'
import { isSameState, type FileState, type StoredFile } from '../../history/file-state'
import type { Differ } from '../../text/diff/differ'
import type { KeptContent } from '../../text/diff/kept-edits'
import type { KeptInput } from '../../text/diff/kept-file'
import type { Side } from '../../text/diff/sides'
import type { Workspace } from '../../workspace/types'
import { movedFromOf, type FileUnderReview } from './file-under-review'

/** The bytes behind the states of one review, loaded only while they are worked on. */
export interface ReviewTexts {
  differ: Differ
  /** Null for anything but a stored file. */
  load(state: FileState, path?: string): Promise<Side | null>
  /** As `load`, for a file's base, which every edit of that file needs again. */
  loadBase(state: FileState, path: string): Promise<Side | null>
  /** History holds them for as long as the review is open. */
  store(bytes: Buffer, mode?: number): Promise<StoredFile>
}

export const holderOf = (review: string): string => `review:${review}`

export function textsOf(review: string, contents: Workspace['contents'], differ: Differ): ReviewTexts {
  const loaderOf =
    (read: typeof contents.read): ReviewTexts['load'] =>
    async (state, path) =>
      state?.kind === 'file' ? { bytes: await read(state.hash, path), mode: state.mode } : null
  return {
    differ,
    load: loaderOf(contents.read),
    loadBase: loaderOf(contents.readOften),
    async store(bytes, mode) {
      const content = await contentOf(bytes, mode)
      await contents.hold(holderOf(review), [content.hash], bytesByHash(content))
      return { kind: 'file', hash: content.hash, size: bytes.length, mode }
    },
  }
}

/** Links, and files that history does not store, have no lines to choose among. */
export function hasLines({ base, proposed, kept }: FileUnderReview): boolean {
  const kinds = [base, proposed, kept].map(({ state }) => state?.kind)
  return kinds.includes('file') && !kinds.includes('link') && !kinds.includes('unstored')
}

export async function keptInputOf(file: FileUnderReview, { load, loadBase }: ReviewTexts): Promise<KeptInput> {
  const { base, proposed, kept, regions, encoding } = file
  const [baseSide, proposedSide] = [await loadBase(base.state, base.path), await load(proposed.state, proposed.path)]
  const keptSide = isSameState(kept.state, proposed.state) ? proposedSide : await load(kept.state, kept.path)
  const sides = { base: baseSide, proposed: proposedSide, kept: keptSide }
  const idPrefix = `${file.id} ${base.state?.kind === 'file' ? base.state.hash : ''}`
  return { path: proposed.path, movedFrom: movedFromOf(file), sides, regions, encoding, idPrefix }
}

export const modeOf = (state: FileState): number | undefined => (state?.kind === 'file' ? state.mode : undefined)

export const withMode = (state: FileState, mode: number | undefined): FileState =>
  state?.kind === 'file' ? { ...state, mode: mode ?? state.mode } : state

/** The file with other kept lines. Its kept path and mode stay. */
export async function withKeptContent(
  file: FileUnderReview,
  { kept, regions }: KeptContent,
  texts: ReviewTexts,
): Promise<FileUnderReview> {
  const state =
    typeof kept === 'string'
      ? file[kept].state
      : await texts.store(kept, modeOf(file.proposed.state ?? file.base.state))
  return { ...file, regions, kept: { ...file.kept, state: withMode(state, modeOf(file.kept.state)) } }
}
