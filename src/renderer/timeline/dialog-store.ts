import type { EntrySummary, RestoreRequest } from '../../shared/timeline'
import { createProjectStore } from '../shown-project'

export interface ViewedEntry {
  id: number
  /** The file to start on. */
  path?: string
  /** The list that it was opened from, newest first, to step through. */
  among?: EntrySummary[]
  /** In one file's history, the ways back cover that file alone. */
  paths?: string[]
}

interface Dialogs {
  viewed?: ViewedEntry
  /** Previewed on top of the viewed entry. */
  restoring?: RestoreRequest
}

/** Outside the components that open them, since a card unmounts when it scrolls out of sight. */
export const useDialogs = createProjectStore<Dialogs>(() => ({}))

export const viewEntry = (viewed: ViewedEntry | undefined): void => useDialogs.setState({ viewed })
export const previewRestore = (restoring: RestoreRequest | undefined): void => useDialogs.setState({ restoring })
export const closeDialogs = (): void => useDialogs.setState({}, true)
