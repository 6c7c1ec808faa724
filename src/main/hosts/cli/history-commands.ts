import type { EntryFile, EntrySummary, LeftAlone } from '../../../shared/timeline'
import { RunningTurns } from '../../conversation/running-turns'
import type { Store } from '../../store/store'
import { UserError, type Report } from '../../support/errors'
import { CONVERSATION_VARIABLE } from '../../terminal/programs'
import { counted } from '../../text/words'
import { lookAt } from '../../workspace/disk'
import { entriesOf, type Restoring } from '../../workspace/restore/recorded'
import type { Workspace } from '../../workspace/types'
import { fileLines, linesOf, nameOf, print, printableLine, printJson, warn } from './lines'
import { projectPathOf } from './typed-path'

const VERBS = { added: 'restore', modified: 'change', deleted: 'delete' }

const HINTS: [LeftAlone['kind'], purpose: string, flags: string][] = [
  ['ignored', 'restore an ignored file', '--file PATH'],
  ['last-copy', 'take a last copy back all the same', '--file PATH'],
  ['unstored', 'discard a file that is not stored, for good', '--file PATH --force'],
]

const isAtOrUnder = (path: string, chosen: string): boolean =>
  !chosen || path === chosen || path.startsWith(`${chosen}/`)

function describe({ id, time, author, label, pruned, files }: EntrySummary): string[] {
  // Sweden writes dates as ISO 8601 does, and this gives them in local time.
  const when = new Date(time).toLocaleString('sv')
  return [`#${id}  ${when}  ${author.padEnd(8)}  ${label}${pruned ? '  (pruned)' : ''}`, ...fileLines(files)]
}

export async function printHistory(workspace: Workspace, options: { file?: string; json: boolean }): Promise<void> {
  await workspace.whenBaselined()
  await workspace.sweep()
  warn(workspace.status().warnings)
  const chosen = projectPathOf(workspace, options.file ?? '.')

  const isChosen = ({ path }: EntryFile): boolean => isAtOrUnder(path, chosen)
  const entries = workspace.timeline.entries({ path: chosen || undefined }).filter(({ files }) => files.some(isChosen))
  if (options.json) {
    const plain = entries.map(({ id, time, author, label, files }) => {
      return { id, time, author, label, files: files.map(({ path, change }) => ({ path, change })) }
    })
    printJson(plain)
  } else {
    print(entries.length > 0 ? entries.flatMap(describe) : [`No changes${chosen && ` to ${chosen}`} are recorded yet.`])
  }
}

/** An agent that works on would undo the restore. A mistyped ID stops nothing. */
export async function stopTurnsBefore(
  restoring: { id: number } | { ids: number[] },
  workspace: Workspace,
  store: Store,
  report: Report,
): Promise<void> {
  const ids = 'id' in restoring ? [restoring.id] : restoring.ids
  // The entry may be one that only a sweep makes.
  if (Math.max(...ids) > workspace.latestEntryId()) await workspace.sweep()
  for (const id of ids) workspace.timeline.entry(id, 0)
  const spared = process.env[CONVERSATION_VARIABLE]
  if (await new RunningTurns(store, report).stopAll({ spared })) print(['Stopped the agent, which was still working.'])
}

export async function rewindFiles(
  workspace: Workspace,
  { id, files, dryRun, force }: { id: number; files: string[]; dryRun: boolean; force: boolean },
): Promise<void> {
  const paths = files.map((input) => projectPathOf(workspace, input))
  await workspace.sweep()
  const unknown = paths.find((path) => !workspace.timeline.hasSeen(path) && !lookAt(workspace.root, path))
  if (unknown) throw new UserError(`There is no ${unknown}, in the project or in its history.`)
  const chosen = paths.length > 0 ? { paths, folders: paths, discardsUnstored: force } : {}
  await restore(workspace, { kind: 'rewind', entry: id, ...chosen }, { dryRun, force })
}

export function undoEntries(workspace: Workspace, { ids, dryRun }: { ids: number[]; dryRun: boolean }): Promise<void> {
  return restore(workspace, { kind: 'undo', entries: ids }, { dryRun })
}

async function restore(
  workspace: Workspace,
  request: Restoring,
  { dryRun, force }: { dryRun: boolean; force?: boolean },
): Promise<void> {
  const preview = await workspace.previewRestore(request)
  warn(preview.warnings)
  if (preview.conflicts.length > 0) {
    const names = linesOf(preview.conflicts.map((path) => `    ${path}`))
    throw new UserError(
      `Nothing was undone, because later changes overlap in:\n${names}To drop those later changes too, use stet rewind ID --file PATH.`,
    )
  }

  const { leftAlone } = preview
  const [first] = entriesOf(workspace.timeline, request)
  const pruned = linesOf(leftAlone.flatMap(({ kind, path }) => (kind === 'pruned' ? [`    ${path}`] : [])))
  if (pruned && !force) {
    throw new UserError(
      `Nothing was changed, because history has pruned the earlier content of:\n${pruned}To restore the rest, use stet rewind ${first} with --force or --file PATH.`,
    )
  }

  const entry = dryRun ? null : await workspace.restore(request)
  print(planLines(entry?.files ?? preview.files, leftAlone))
  const named = leftAlone.find(({ path }) => request.paths?.includes(path))
  const outcome = leftAlone.length > 0 ? `Partly done: ${counted(leftAlone.length, 'file')} left alone.` : 'Done.'
  if (entry) print([`${outcome} To take this back: stet undo ${entry.id}`])
  else if (dryRun && preview.files.length > 0) print(['This was a dry run: nothing was changed.'])
  else if (!named) print([leftAlone.length > 0 ? 'Nothing was changed.' : 'Nothing to do.'])
  const hints = HINTS.filter(([kind]) => leftAlone.some((left) => left.selectable && left.kind === kind))
  print(hints.map(([, purpose, flags]) => `To ${purpose}: stet rewind ${first} ${flags}`))
  if (named) throw new UserError(`${printableLine(named.path)} cannot be restored. ${named.reason}`)
}

function planLines(files: EntryFile[], leftAlone: LeftAlone[]): string[] {
  return [
    ...leftAlone.map(({ path, reason }) => `${'leave'.padEnd(7)}  ${path}: ${reason}`),
    ...files.map((file) => `${VERBS[file.change].padEnd(7)}  ${nameOf(file)}`),
  ]
}
