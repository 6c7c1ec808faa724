import { stopAt, stopsOf, type Stop } from '../review/cursor'
import { openInEditor } from '../review/file/editing'
import type { KeyHandlers } from '../review/keys'
import { sectionIn } from '../review/sections'
import { showError } from '../ui'
import { loadDiff } from './diffs'
import type { ListedFile } from './use-changed-files'
import type { ChangesView } from './view'

/** The keys of a review that mean the same here. None of them writes. */
export function changesKeyHandlers(
  { since, cursor, comments, choices, setCursor, refocus }: ChangesView,
  files: ListedFile[],
  show: (file: ListedFile) => void,
): KeyHandlers {
  const index = Math.max(
    files.findIndex(({ path }) => path === cursor?.path),
    0,
  )
  const file = files[index]
  // What is typed before the field has the focus is no command.
  if (!file || comments.open) return {}
  const own = cursor?.path === file.path && cursor.place ? cursor : undefined

  function go({ path }: ListedFile, { cellId, place }: Stop): void {
    refocus()
    setCursor({ path, cellId, place })
  }

  const stepFile = (step: number) => (): void => {
    refocus()
    show(files[index + step] ?? file)
  }

  const stepHunk = async (step: number): Promise<void> => {
    const diff = await loadDiff(since, file)
    const stops = stopsOf(index, diff)
    const here = own ? stops.indexOf(stopAt(diff, stops, { ...own, file: index })) : -1
    const stop = here < 0 && step > 0 && stops[0].hunk ? stops[0] : here < 0 ? undefined : stops[here + step]
    if (stop) return go(file, stop)
    const next = files[index + step]
    const first = next && stopsOf(index + step, await loadDiff(since, next)).at(step > 0 ? 0 : -1)
    if (!next || !first) return
    show(next)
    go(next, first)
  }

  const comment = async (): Promise<void> => {
    const diff = await loadDiff(since, file)
    const { cellId, place } = own ?? stopsOf(index, diff)[0]
    const text = sectionIn(diff, cellId)?.text
    if (!place || !text) return
    go(file, { file: index, cellId, place: { ...place } })
    comments.add(diff, text, { ...place, cellId })
  }

  const open = async (): Promise<void> => openInEditor(await loadDiff(since, file), 'new', own?.place)

  return {
    nextFile: stepFile(1),
    previousFile: stepFile(-1),
    nextHunk: () => void stepHunk(1).catch(showError),
    previousHunk: () => void stepHunk(-1).catch(showError),
    comment: () => void comment().catch(showError),
    open: () => void open().catch(showError),
    reviewed: choices && (() => choices.choose(file, choices.takeOf(file) === 'all' ? undefined : 'all')),
  }
}
