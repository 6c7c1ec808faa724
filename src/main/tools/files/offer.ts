import { bytesByHash, contentOf, stateOf, type FileContent } from '../../history/file-content'
import { signatureOf, type Change } from '../../history/file-state'
import { alwaysNeedsDecision } from '../../review/file-rules'
import type { ProposalOutcome } from '../../review/types'
import type { ChangedLines } from '../../text/edit/apply-edits'
import { paragraphs } from '../../text/words'
import type { ToolContext, ToolResult } from '../types'
import { checkResult } from './checks'
import { storedContent } from './content'
import type { FileToChange } from './open'

interface Offer {
  tool: string
  /** The input, but for the spelling of its path. */
  call: string
  /** What was done, as sentences. */
  summary: string
  /** Numbered lines. They are left out when something else was written than was proposed. */
  snippet?: string
}

interface OfferedChange extends Offer {
  targets: FileToChange[]
  changes: Change[]
  /** The files behind the states of `changes`. */
  contents: (FileContent | null)[]
  encoding?: string
}

type Accepted = Extract<ProposalOutcome, { changes: Change[] }>

const wasRebased = (proposed: Change[], { changes }: Accepted): boolean =>
  changes.some(
    ({ path, before }) =>
      signatureOf(proposed.find((each) => each.path === path)?.before ?? null) !== signatureOf(before),
  )

const labelOf = ({ tool, targets }: OfferedChange): string => `${tool} ${targets.map(({ path }) => path).join(' to ')}`

export function resultOfOutcome(outcome: ProposalOutcome, summary: string, snippet?: string): ToolResult {
  switch (outcome.kind) {
    case 'applied':
      return outcome.altered
        ? {
            content: paragraphs('This was written, but not as you proposed it.', outcome.report),
            notAsProposed: 'altered',
          }
        : { content: paragraphs(summary, snippet, outcome.report) }
    case 'staged': {
      const staged = 'It is in your draft.'
      return { content: paragraphs(summary, snippet, staged, outcome.report) }
    }
    case 'rejected':
      return { content: outcome.report || 'The person rejected this change.', isError: true, notAsProposed: 'rejected' }
    case 'awaiting':
      return { content: 'Not applied, awaiting review. You will be told what the person decides.', isError: true }
    case 'duplicate':
      return outcome.isStaged
        ? { content: 'The same change is already in your draft, so it was not made twice.' }
        : { content: 'Not applied: the same change is already waiting for review on an earlier card.', isError: true }
    case 'failed':
      return { content: outcome.report, isError: true }
  }
}

/** Hands a change to review. `accepted` is set when something was written or staged. */
export async function offerChange(
  offer: OfferedChange,
  { folder, reads, callId, turn, signal }: ToolContext,
): Promise<{ result: ToolResult; accepted?: Accepted }> {
  const { tool, call, targets, changes, contents, encoding, summary, snippet } = offer
  const outcome = await folder.propose(
    {
      ...{ callId, tool, changes, encoding, bytes: bytesByHash(...contents) },
      input: { paths: targets.map(({ path }) => path), call },
      cause: { ...turn, author: 'agent', label: labelOf(offer) },
      needsDecision: targets.some(({ path, given }) => [path, given].some(alwaysNeedsDecision)),
    },
    signal,
  )
  const accepted = 'changes' in outcome ? outcome : undefined
  if (accepted || outcome.kind === 'rejected') {
    const contentAt = (state: Change['after']): FileContent | null =>
      (state?.kind === 'file' && contents.find((content) => content?.hash === state.hash)) || null
    for (const { path, before, after } of changes) {
      reads.writesOfReply.push({
        path,
        call,
        before: contentAt(before),
        after: contentAt(after),
        wasRejected: !accepted,
      })
    }
  }
  const isAsProposed = accepted && !wasRebased(changes, accepted)
  return { result: resultOfOutcome(outcome, summary, isAsProposed ? snippet : undefined), accepted }
}

/** Offers new bytes for one file, or with null its deletion. */
export async function offerFile(
  target: FileToChange,
  { bytes, change, ...offer }: Offer & { bytes: Buffer | null; change?: ChangedLines | 'whole' },
  context: ToolContext,
): Promise<ToolResult> {
  const { path, content: before } = target
  const encoding = context.reads.viewOf(path)?.encoding
  const after: FileContent | null = bytes && (await contentOf(bytes, before?.mode))
  if (after) await checkResult(target, after, encoding)
  const changes = [{ path, before: stateOf(before), after: stateOf(after) }]
  const offered = { ...offer, targets: [target], changes, contents: [before, after], encoding }
  const { result, accepted } = await offerChange(offered, context)
  if (!accepted) return result

  // The agent has not seen what a rebase merged in. Recording what it proposed makes a notice of the rest.
  if (wasRebased(changes, accepted) || !accepted.altered) context.reads.noteWrite(path, after, change)
  else context.reads.noteWrite(path, await storedContent(accepted.changes[0]?.after ?? null, context.workspace))
  return result
}
