import { create } from 'zustand'
import type { RestoreRequest } from '../../shared/timeline'

export interface ViewedEntry {
  id: number
  /** The file to start on. */
  path?: string
}

interface Dialogs {
  viewed?: ViewedEntry
  /** Previewed on top of the viewed entry. */
  restoring?: RestoreRequest
}

/** Outside the components that open them, since a card unmounts when it scrolls out of sight. */
export const useDialogs = create<Dialogs>(() => ({}))

export const viewEntry = (viewed: ViewedEntry | undefined): void => useDialogs.setState({ viewed })
export const previewRestore = (restoring: RestoreRequest | undefined): void => useDialogs.setState({ restoring })
export const closeDialogs = (): void => useDialogs.setState({}, true)
