import type { EntryFile, EntrySummary, RestorePreview, RestoreRequest } from '../../../shared/timeline'
import { RunningTurns } from '../../conversation/running-turns'
import type { Store } from '../../store/store'
import { UserError, type Report } from '../../support/errors'
import { CONVERSATION_VARIABLE } from '../../terminal/programs'
import { lookAt } from '../../workspace/disk'
import { entriesOf } from '../../workspace/restore/restore-changes'
import type { Workspace } from '../../workspace/types'
import { fileLines, linesOf, nameOf, print, printableLine, printJson, warn } from './lines'
import { projectPathOf } from './typed-path'

const VERBS = { added: 'restore', modified: 'change', deleted: 'delete' }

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
  { timeline }: Workspace,
  store: Store,
  report: Report,
): Promise<void> {
  for (const id of 'id' in restoring ? [restoring.id] : restoring.ids) timeline.entry(id, 0)
  const spared = process.env[CONVERSATION_VARIABLE]
  if (await new RunningTurns(store, report).stopAll({ spared })) print(['Stopped the agent, which was still working.'])
}

export async function rewindFiles(
  workspace: Workspace,
  { id, files, dryRun }: { id: number; files: string[]; dryRun: boolean },
): Promise<void> {
  warn(workspace.status().warnings)
  const request: RestoreRequest = { kind: 'rewind', entry: id }
  if (files.length > 0) {
    const whole = await workspace.previewRestore(request)
    // A folder stands for what a whole rewind would do in it. An ignored file still needs its own name.
    const offered = [...whole.files, ...whole.leftAlone.filter(({ selectable }) => !selectable)].map(({ path }) => path)
    request.paths = files.flatMap((input) => {
      const chosen = projectPathOf(workspace, input)
      if (!workspace.timeline.hasSeen(chosen) && !lookAt(workspace.root, chosen)) {
        throw new UserError(`There is no ${chosen}, in the project or in its history.`)
      }
      return [chosen, ...offered.filter((path) => isAtOrUnder(path, chosen))]
    })
  }
  await restore(workspace, request, dryRun)
}

export function undoEntries(workspace: Workspace, { ids, dryRun }: { ids: number[]; dryRun: boolean }): Promise<void> {
  warn(workspace.status().warnings)
  return restore(workspace, { kind: 'undo', entries: ids }, dryRun)
}

async function restore(workspace: Workspace, request: RestoreRequest, dryRun: boolean): Promise<void> {
  const preview = await workspace.previewRestore(request)
  warn(preview.warnings)
  if (preview.conflicts.length > 0) {
    const names = linesOf(preview.conflicts.map((path) => `    ${path}`))
    throw new UserError(
      `Nothing was undone, because later changes overlap in:\n${names}To drop those later changes too, use stet rewind ID --file PATH.`,
    )
  }

  const entry = dryRun ? null : await workspace.restore(request)
  print(planLines(entry?.files ?? preview.files, preview.leftAlone))
  const named = preview.leftAlone.find(({ path }) => request.paths?.includes(path))
  if (entry) print([`Done. To take this back: stet undo ${entry.id}`])
  else if (dryRun && preview.files.length > 0) print(['This was a dry run: nothing was changed.'])
  else if (!named) print([preview.leftAlone.length > 0 ? 'Nothing was changed.' : 'Nothing to do.'])
  if (preview.leftAlone.some(({ selectable }) => selectable)) {
    print([`To restore an ignored file: stet rewind ${entriesOf(request)[0]} --file PATH`])
  }
  if (named) throw new UserError(`${printableLine(named.path)} cannot be restored. ${named.reason}`)
}

function planLines(files: EntryFile[], leftAlone: RestorePreview['leftAlone']): string[] {
  return [
    ...files.map((file) => `${VERBS[file.change].padEnd(7)}  ${nameOf(file)}`),
    ...leftAlone.map(({ path, reason }) => `${'leave'.padEnd(7)}  ${path}: ${reason}`),
  ]
}
