import { setImmediate } from 'node:timers/promises'
import { hunksIn, type DiffNote, type FileDiff } from '../../shared/diff'
import type { BatchView, FileDiagnostics, ProposedFile } from '../../shared/review'
import { UserError } from '../support/errors'
import { treeOf, type Change } from './change'
import { batchRevisionOf, combine, fittingChanges } from './overlay'
import type { Parts } from './parts'
import { isPending, type Proposal } from './proposals'
import { isStaged, loadPending } from './refresh'

/** For each file. A scan that fails is said on the card, so that silence never passes for "no secret". */
async function secretNotes({ report }: Parts, diffs: FileDiff[]): Promise<DiffNote[][]> {
  const { secretNotesOf } = await import('../text/secrets')
  try {
    const found = await secretNotesOf(diffs.map((diff) => ({ path: diff.path, hunks: hunksIn(diff) })))
    // In a notebook the line would be one of some cell.
    const unplaced = (notes: DiffNote[]): DiffNote[] => notes.map(({ kind, message }) => ({ kind, message }))
    return found.map((notes, index) => (diffs[index]?.body.kind === 'notebook' ? unplaced(notes) : notes))
  } catch (error) {
    report('look for secrets in an edit', error)
    return diffs.map(() => [{ kind: 'secret', message: 'This file could not be checked for secrets.' }])
  }
}

/** Only what can still be stopped is scanned for secrets, since each scan starts a worker. */
async function describeAll(parts: Parts, changes: Change[], isOpen: boolean): Promise<ProposedFile[]> {
  const diffs: FileDiff[] = []
  for (const { path, movedFrom, before, after, encoding } of changes) {
    diffs.push(await parts.differ.describe({ path, movedFrom, before, after, encoding }))
    // Each is short, but a batch of hundreds must not hold the thread.
    await setImmediate()
  }
  const secrets = isOpen ? await secretNotes(parts, diffs) : []
  return diffs.map((diff, index) => {
    const { before, notes = [], conflict } = changes[index] ?? {}
    const changesLineEnds = diff.notes.some(({ kind }) => kind === 'line-ends')
    return {
      ...diff,
      notes: [...(secrets[index] ?? []), ...notes, ...diff.notes],
      canKeepLineEnds: isOpen && changesLineEnds && Boolean(before?.bytes.length),
      conflict: isOpen ? conflict : undefined,
    }
  })
}

export async function cardFiles(parts: Parts, id: string): Promise<{ revision: number; files: ProposedFile[] }> {
  const proposal = await parts.proposals.load(parts.proposals.get(id))
  return { revision: proposal.revision, files: await describeAll(parts, proposal.changes, isPending(proposal)) }
}

export async function batchView(parts: Parts, staged: Proposal[]): Promise<BatchView> {
  return { revision: batchRevisionOf(staged), files: await describeAll(parts, combine(staged), true) }
}

/** `beneath` are the staged changes that `changes` rest on. */
function check({ diagnostics }: Parts, path: string, changes: Change[], beneath: Change[]): Promise<FileDiagnostics> {
  const change = changes.find((each) => each.path === path)
  if (!change) throw new UserError(`${path} is not part of this change.`)
  const base = treeOf(beneath, 'after')
  const [before, after] = [new Map([...base, ...treeOf(changes, 'before')]), new Map([...base, ...treeOf(changes, 'after')])]
  return diagnostics.check({ path, movedFrom: change.movedFrom, encoding: change.encoding, before, after })
}

export async function cardDiagnostics(parts: Parts, id: string, path: string): Promise<FileDiagnostics> {
  const proposal = await parts.proposals.load(parts.proposals.get(id))
  const staged = isStaged(proposal) ? (await loadPending(parts, proposal.conversation)).filter(isStaged) : []
  const position = staged.findIndex((each) => each.id === id)
  const result = await check(parts, path, proposal.changes, fittingChanges(staged.slice(0, Math.max(position, 0))))
  const change = proposal.changes.find((each) => each.path === path)
  if (change && parts.proposals.get(id).status === 'waiting') parts.newErrors.shown(proposal.conversation, change, result)
  return result
}

export async function batchDiagnostics(parts: Parts, conversation: string, path: string): Promise<FileDiagnostics> {
  return check(parts, path, combine((await loadPending(parts, conversation)).filter(isStaged)), [])
}
