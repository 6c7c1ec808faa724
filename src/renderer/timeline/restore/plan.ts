import type { ChangeKind } from '../../../shared/diff'
import type { LeftAlone, RestorePreview } from '../../../shared/timeline'
import { counted, plural } from '../../ui/format'

/** A line of a preview. A rename is one line, under the name that comes back. */
export type PlannedFile =
  | ({ kind: 'change' } & RestorePreview['files'][number])
  | { kind: 'conflict'; path: string }
  /** An optional file is left alone unless it is ticked. */
  | { kind: 'optional' | 'left'; path: string; cause: LeftAlone['kind']; reason: string }

/** The ticks that the person changed, by path. They outlast a refreshed preview. */
export type Choices = ReadonlyMap<string, boolean>

/** What will not go back comes first, so that a long list cannot hide it. */
export function plannedFiles({ conflicts, files, leftAlone }: RestorePreview): PlannedFile[] {
  const renamed = new Set(files.map(({ movedFrom }) => movedFrom))
  const staying = leftAlone.map(({ path, kind, reason, selectable }): PlannedFile => {
    return { kind: selectable ? 'optional' : 'left', path, cause: kind, reason }
  })
  const isIgnored = (file: PlannedFile): boolean => file.kind === 'optional' && file.cause === 'ignored'
  return [
    ...conflicts.map((path) => ({ kind: 'conflict' as const, path })),
    ...staying.filter(({ kind }) => kind === 'left'),
    ...staying.filter((file) => file.kind === 'optional' && !isIgnored(file)),
    ...staying.filter(isIgnored),
    ...files.filter(({ path }) => !renamed.has(path)).map((file) => ({ kind: 'change' as const, ...file })),
  ]
}

export const heldFor = (files: PlannedFile[], cause: LeftAlone['kind']): PlannedFile[] =>
  files.filter((file) => file.kind === 'optional' && file.cause === cause)

export const isGone = (file: PlannedFile): boolean =>
  file.kind === 'left' && (file.cause === 'lost' || file.cause === 'pruned')

export const canChoose = (file: PlannedFile): boolean => file.kind !== 'left'

export function isChosen(file: PlannedFile, choices: Choices): boolean {
  return canChoose(file) && (choices.get(file.path) ?? file.kind !== 'optional')
}

/** Undefined while the ticks are as they came: naming files restores exactly those, and no folder or other file. */
export function chosenPaths(files: PlannedFile[], choices: Choices): string[] | undefined {
  const untouched: Choices = new Map()
  if (files.every((file) => isChosen(file, choices) === isChosen(file, untouched))) return undefined
  return files
    .filter((file) => isChosen(file, choices))
    .flatMap((file) => (file.kind === 'change' && file.movedFrom ? [file.path, file.movedFrom] : [file.path]))
}

/** What confirming does, such as `2 files will be changed, 1 deleted.` */
export function describeOutcome(chosen: PlannedFile[]): string {
  const verbs: Record<ChangeKind, string> = { modified: 'changed', added: 'brought back', deleted: 'deleted' }
  const effects = chosen.map((file) => {
    if (file.kind !== 'change') return 'taken back'
    return file.movedFrom ? 'moved back' : verbs[file.change]
  })
  const parts = [...Object.values(verbs), 'moved back', 'taken back']
    .map((verb) => ({ verb, count: effects.filter((effect) => effect === verb).length }))
    .filter(({ count }) => count > 0)
    .map(({ verb, count }, index) =>
      index === 0 ? `${plural(count, 'file')} will be ${verb}` : `${counted(count)} ${verb}`,
    )
  return parts.length > 0 ? `${parts.join(', ')}.` : 'No file will change.'
}
