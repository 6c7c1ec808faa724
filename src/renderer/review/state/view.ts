import type { LineComment, ReviewedFile } from '../../../shared/review'
import type { Place } from '../../diff/places'
import { createProjectStore } from '../../shown-project'

/** Where the keyboard is in a review. On a file as a whole it has no place. */
export interface Cursor {
  file: number
  cellId?: string
  place?: Place
}

export type Verdict = 'accept' | 'accept-rest' | 'reject' | 'request-changes'

/** How this window looks at a review. Nothing here bears on what is written. A card and its page share it. */
export interface View {
  cursor?: Cursor
  /** The file that the page is to bring to its top, each time as another object. */
  wantedFile?: { id: number }
  /** The comment that is being typed. It is drawn from here until the core has answered. */
  openComment?: { file: number; comment: LineComment }
  /** The line for the caret of an editor that was just opened. */
  editLine?: number
  /** The page shows only what has changed since the person's last look, but for the files that they asked to see whole. */
  onlyNew?: { wholeFiles: number[] }
  /** The files on screen whose newest diff is not drawn yet. */
  filesBehind: number
  isDeciding?: Verdict
  /** Why the core refused what was last sent. */
  refusal?: string
  refusals: number
}

const FIRST_VIEW: View = { filesBehind: 0, refusals: 0 }
const useViews = createProjectStore<Record<string, View>>(() => ({}))

export const viewOf = (id: string): View => useViews.getState()[id] ?? FIRST_VIEW
export const useView = (id: string): View => useViews((views) => views[id] ?? FIRST_VIEW)
export const changeView = (id: string, change: Partial<View>): void =>
  useViews.setState({ [id]: { ...viewOf(id), ...change } })

export const showFile = (id: string, cursor: Cursor): void =>
  changeView(id, { cursor, wantedFile: { id: cursor.file } })

export const showsOnlyNew = ({ onlyNew }: View, { id, sinceLook }: ReviewedFile): boolean =>
  onlyNew !== undefined && sinceLook === 'changed' && !onlyNew.wholeFiles.includes(id)

export function showWhole(id: string, file: number): void {
  const { onlyNew } = viewOf(id)
  if (onlyNew) changeView(id, { onlyNew: { wholeFiles: [...onlyNew.wholeFiles, file] } })
}
