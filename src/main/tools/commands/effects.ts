// What the agent is told of a command that ran in a copy, beside its output.
import type { Wall } from '../../../shared/draft'
import { isLeaf, type Change } from '../../history/file-state'
import type { ProposalOutcome } from '../../review/types'
import { listOf } from '../../review/wording'
import type { CopyCommandResult } from '../../review/work-folder'
import { counted, paragraphs } from '../../text/words'

const MOST_NAMED = 30
const VERBS = { host: 'reaching', read: 'reading', write: 'writing to' }

export function changedFilesInWords(changes: Change[]): string {
  const files = changes.filter(({ before, after }) => isLeaf(before) || isLeaf(after))
  const paths = (files.length > 0 ? files : changes).map(({ path }) => path)
  return `${counted(paths.length, files.length > 0 ? 'file' : 'folder')}: ${listOf(paths, MOST_NAMED)}`
}

function wallsInWords(walls: Wall[]): string | undefined {
  if (walls.length === 0) return undefined
  const stopped = walls.map(({ kind, target }) => `${VERBS[kind]} ${target}`).join(', ')
  const opening = walls.every(({ isFixed }) => isFixed)
    ? ''
    : " The person can allow that on this command's card, so say what you need and why."
  return `The sandbox stopped it from ${stopped}.${opening} Do not look for a way around it.`
}

/** Of the changes that a command or a sub-agent made in a copy. */
export function fateInWords(outcome: ProposalOutcome): string {
  switch (outcome.kind) {
    case 'staged':
      return paragraphs(`In your draft it changed ${changedFilesInWords(outcome.changes)}`, outcome.report)
    case 'applied': {
      const how = outcome.altered ? 'The person kept only part of what it changed. Written' : 'Its changes are written'
      return paragraphs(`${how} to ${changedFilesInWords(outcome.changes)}`, outcome.report)
    }
    case 'awaiting':
    case 'duplicate':
      return 'The files that it changed are not applied, and await review. You will be told what the person decides.'
    case 'rejected':
    case 'failed':
      return paragraphs('The files that it changed were not written.', outcome.report)
  }
}

export const refusedInWords = (refused: string[]): string | undefined =>
  refused.length > 0 ? `These changes were taken back: ${listOf(refused, MOST_NAMED)}` : undefined

/** The window shows all of this in its own way. */
export function effectsInWords({ walls, lentWrites, outcome }: CopyCommandResult, isInDraft: boolean): string {
  const lasts = isInDraft ? 'for as long as the draft does' : 'until this turn ends'
  return paragraphs(
    wallsInWords(walls),
    outcome && fateInWords(outcome),
    lentWrites.length > 0
      ? `What it wrote in ${listOf(lentWrites)} lasts ${lasts}, and never reaches the project.`
      : undefined,
  )
}
