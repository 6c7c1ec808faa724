import type { ChangeKind } from '../../../shared/diff'
import type { RestorePreview } from '../../../shared/timeline'
import { plural } from '../../ui/format'

/** A line of a preview. Files that will change come first, unless there are conflicts to deal with. */
export type PlannedFile =
  | ({ kind: 'change' } & RestorePreview['files'][number])
  | { kind: 'conflict'; path: string }
  /** Left alone unless it is ticked. */
  | { kind: 'optional'; path: string; reason: string }
  | { kind: 'left'; path: string; reason: string }

/** The ticks that the person changed, by path. They outlast a refreshed preview. */
export type Choices = ReadonlyMap<string, boolean>

export function plannedFiles({ conflicts, files, leftAlone }: RestorePreview): PlannedFile[] {
  return [
    ...conflicts.map((path) => ({ kind: 'conflict' as const, path })),
    ...files.map((file) => ({ kind: 'change' as const, ...file })),
    ...leftAlone.map(({ path, reason, selectable }) => ({
      kind: selectable ? ('optional' as const) : ('left' as const),
      path,
      reason,
    })),
  ]
}

export const canChoose = (file: PlannedFile): boolean => file.kind !== 'left'

export function isChosen(file: PlannedFile, choices: Choices): boolean {
  return canChoose(file) && (choices.get(file.path) ?? file.kind !== 'optional')
}

/** Undefined while the ticks are as they came: naming files restores exactly those, and no folder or other file. */
export function chosenPaths(files: PlannedFile[], choices: Choices): string[] | undefined {
  const untouched: Choices = new Map()
  if (files.every((file) => isChosen(file, choices) === isChosen(file, untouched))) return undefined
  return files.filter((file) => isChosen(file, choices)).map((file) => file.path)
}

/** What confirming does, such as `2 files will be changed, 1 deleted.` */
export function describeOutcome(chosen: PlannedFile[]): string {
  const verbs: Record<ChangeKind, string> = { modified: 'changed', added: 'brought back', deleted: 'deleted' }
  const effects = chosen.map((file) => (file.kind === 'change' ? verbs[file.change] : 'restored'))
  const parts = [...Object.values(verbs), 'restored']
    .map((verb) => ({ verb, count: effects.filter((effect) => effect === verb).length }))
    .filter(({ count }) => count > 0)
    .map(({ verb, count }, index) =>
      index === 0 ? `${plural(count, 'file')} will be ${verb}` : `${count.toLocaleString('en')} ${verb}`,
    )
  return parts.length > 0 ? `${parts.join(', ')}.` : 'No file will change.'
}
