export type ChangeKind = 'added' | 'modified' | 'deleted'

export type HunkMark = 'kept' | 'reworded' | 'rejected'

export interface Hunk {
  /** Made from the hunk's place and its lines, so it can never come to mean another. */
  id: string
  /** Only under review. Two hunks with different marks can touch, and then have less context. */
  mark?: HunkMark
  /** First line of the hunk, context included, from 1. With no lines on a side, the line after which it falls. */
  oldStart: number
  oldLines: number
  newStart: number
  newLines: number
  /** Each starts with ' ', '-' or '+', and has no line end. */
  lines: string[]
}

/** Both sides as text views: no BOM, and LF for every line end. */
export interface TextDiff {
  before: string
  after: string
  /** Under review, where a hunk is rejected: the text that Accept would write. Otherwise that is `after`. */
  kept?: string
  hunks: Hunk[]
  /** The exact diff took too long, so the hunks are larger than they need be. */
  coarse: boolean
  /** The file is too large to send. `before` and `after` are empty, so the hunks can be neither expanded nor edited. */
  hunksOnly?: boolean
}

export interface CellDiff {
  cellId: string
  /** Position from 0, in the new notebook or, for a deleted cell, the old one. */
  index: number
  change: ChangeKind
  cellType: string
  previousCellType?: string
  language?: string
  outputs: 'same' | 'cleared' | 'changed'
  /** Each side that exists has one newline added, which an amendment of the cell may keep or leave out. */
  source: TextDiff
}

export type DiffBody =
  | ({ kind: 'text' } & TextDiff)
  | { kind: 'notebook'; cells: CellDiff[] }
  | { kind: 'binary'; beforeSize: number | null; afterSize: number | null }
  /** Anything with no lines to draw, such as a link, a folder or a file that history does not hold. */
  | { kind: 'described'; description: string }

/** Something that the lines of a diff would not show. */
export interface DiffNote {
  kind:
    | 'line-ends'
    | 'final-newline'
    | 'bom'
    | 'mode'
    | 'encoding'
    | 'whitespace-only'
    | 'hidden-characters'
    | 'secret'
    | 'metadata'
  message: string
  /** A line of the new text, from 1. */
  line?: number
}

export interface LineCounts {
  added: number
  removed: number
}

export interface FileDiff {
  path: string
  /** A move is one file, `added` at its new path and compared with the old one. */
  movedFrom?: string
  change: ChangeKind
  counts: LineCounts
  notes: DiffNote[]
  body: DiffBody
}

export const hunksIn = ({ body }: FileDiff): Hunk[] =>
  body.kind === 'text' ? body.hunks : body.kind === 'notebook' ? body.cells.flatMap(({ source }) => source.hunks) : []
