import { setImmediate } from 'node:timers/promises'
import type { FileDiff } from '../../shared/diff'
import type { BatchView, FileDiagnostics, ProposedFile } from '../../shared/review'
import { UserError } from '../support/errors'
import { sidesOf, treeOf, type Change } from './change'
import { batchRevisionOf, combine, fittingChanges } from './overlay'
import type { Parts } from './parts'
import { isPending, type Proposal } from './proposals'
import { isStaged, loadPending } from './refresh'

async function describeAll(parts: Parts, changes: Change[], isOpen: boolean): Promise<ProposedFile[]> {
  const diffs: FileDiff[] = []
  for (const change of changes) {
    diffs.push(await parts.differ.describe(sidesOf(change)))
    // Each is short, but a batch of hundreds must not hold the thread.
    await setImmediate()
  }
  const secrets = await parts.scanForSecrets(diffs)
  return diffs.map((diff, index) => {
    const { before, conflict } = changes[index] ?? {}
    const changesLineEnds = diff.notes.some(({ kind }) => kind === 'line-ends')
    return {
      ...diff,
      notes: [...(secrets[index] ?? []), ...diff.notes],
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
  const [before, after] = [
    new Map([...base, ...treeOf(changes, 'before')]),
    new Map([...base, ...treeOf(changes, 'after')]),
  ]
  return diagnostics.check({ path, movedFrom: change.movedFrom, encoding: change.encoding, before, after })
}

export async function cardDiagnostics(parts: Parts, id: string, path: string): Promise<FileDiagnostics> {
  const proposal = await parts.proposals.load(parts.proposals.get(id))
  const staged = isStaged(proposal) ? (await loadPending(parts, proposal.conversation)).filter(isStaged) : []
  const position = staged.findIndex((each) => each.id === id)
  const result = await check(parts, path, proposal.changes, fittingChanges(staged.slice(0, Math.max(position, 0))))
  const change = proposal.changes.find((each) => each.path === path)
  if (change && parts.proposals.get(id).status === 'waiting')
    parts.newErrors.shown(proposal.conversation, change, result)
  return result
}

export async function batchDiagnostics(parts: Parts, conversation: string, path: string): Promise<FileDiagnostics> {
  return check(parts, path, combine((await loadPending(parts, conversation)).filter(isStaged)), [])
}
