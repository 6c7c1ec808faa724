import { alwaysNeedsDecision } from '../../review/file-rules'
import type { DraftFile, FileContent, ProposalOutcome } from '../../review/types'
import type { ChangedLines } from '../../text/edit/apply-edits'
import { paragraphs } from '../../text/words'
import type { ToolContext, ToolResult } from '../types'
import { checkResult } from './checks'
import { contentOf } from './content'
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

type Accepted = Extract<ProposalOutcome, { files: DraftFile[] }>

const wasRebased = (proposed: DraftFile[], { files }: Accepted): boolean =>
  files.some(({ path, before }) => proposed.find((file) => file.path === path)?.before?.hash !== before?.hash)

function resultOf(outcome: ProposalOutcome, { summary, snippet }: Offer, files: DraftFile[]): ToolResult {
  switch (outcome.kind) {
    case 'applied':
    case 'staged': {
      const staged =
        outcome.kind === 'staged' && 'It is staged for review: your file tools see it, but it is not on disk yet.'
      const isAsProposed = !outcome.altered && !wasRebased(files, outcome)
      const content = paragraphs(summary, isAsProposed && snippet, staged, outcome.report)
      return outcome.altered ? { content, setback: 'altered' } : { content }
    }
    case 'rejected':
      return { content: outcome.report || 'The person rejected this change.', isError: true, setback: 'rejected' }
    case 'awaiting':
      return { content: 'Not applied, awaiting review. You will be told what the person decides.', isError: true }
    case 'duplicate':
      return outcome.isStaged
        ? { content: 'The same change is already staged for review, so it was not staged twice.' }
        : { content: 'Not applied: the same change is already waiting for review on an earlier card.', isError: true }
    case 'failed':
      return { content: outcome.report, isError: true }
  }
}

/** Hands a change to review. `onAccepted` brings the record of reads up to date. */
export async function offerFiles(
  offer: Offer & {
    targets: [FileToChange, ...FileToChange[]]
    files: DraftFile[]
    onAccepted(outcome: Accepted): void
  },
  { desk, reads, callId, turn, signal }: ToolContext,
): Promise<ToolResult> {
  const { tool, call, targets, files } = offer
  const paths = targets.map(({ path }) => path)
  const outcome = await desk.propose(
    {
      callId,
      tool,
      input: { paths, call },
      files,
      cause: { ...turn, author: 'agent', label: `${tool} ${paths.join(' to ')}` },
      needsDecision: targets.some(({ path, given }) => [path, given].some(alwaysNeedsDecision)),
    },
    signal,
  )
  if ('files' in outcome) offer.onAccepted(outcome)
  if ('files' in outcome || outcome.kind === 'rejected') {
    const wasRejected = outcome.kind === 'rejected'
    reads.writesOfReply.push(...files.map(({ path, before, after }) => ({ path, call, before, after, wasRejected })))
  }
  return resultOf(outcome, offer, files)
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
  const files = [{ path, before, after, encoding }]

  function onAccepted(outcome: Accepted): void {
    const [written] = outcome.files
    // The agent has not seen what a rebase merged in. Recording what it proposed makes a notice of the rest.
    if (wasRebased(files, outcome) || !outcome.altered) context.reads.noteWrite(path, after, change)
    else if (written) context.reads.noteWrite(path, written.after)
  }
  return offerFiles({ ...offer, targets: [target], files, onAccepted }, context)
}
