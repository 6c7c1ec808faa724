import type { ChangedDiff } from '../../../shared/changes'
import type { LineComment } from '../../../shared/review'
import { call } from '../../core'

export interface FileComment extends LineComment {
  path: string
  /** Names the content in which `line` was counted. */
  content: string
}

/** Where the comment's line is in that diff. Null when the line has changed, or has no place there. */
export async function lineOf(comment: FileComment, diff: ChangedDiff): Promise<number | null> {
  const { content: from, line, side, cellId } = comment
  const to = diff.contents[side]
  if (from === to) return line
  return from && to && cellId === undefined ? call('changes.followLine', { from, to, line }) : null
}

export const placedAt = (comment: FileComment, line: number | null): FileComment =>
  line === null ? { ...comment, isOutdated: true } : { ...comment, line }

function paragraphOf({ path, cellId, side, line, quote, text, isOutdated }: FileComment): string {
  const place = cellId === undefined ? `${path}:${line}` : `${path}, cell ${cellId}, line ${line}`
  const remarks = [side === 'old' && 'a removed line, by its old number', isOutdated && 'it may have changed since']
  const remark = remarks.filter(Boolean).join('; ')
  return `${place}${remark && ` (${remark})`}\n> ${quote.trim()}\n${text.trim()}`
}

export const promptOf = (comments: FileComment[]): string =>
  ['My comments on the changes:', ...comments.map(paragraphOf)].join('\n\n')
