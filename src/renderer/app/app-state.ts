import { create } from 'zustand'
import type { AppState } from '../../shared/app'
import { call, on } from '../core'
import { setShownProject } from '../shown-project'

const useStore = create<{ state?: AppState }>(() => ({}))

function show(state: AppState): void {
  setShownProject(state.project?.root)
  useStore.setState({ state })
}

export async function loadAppState(): Promise<void> {
  on('app.changed', ({ state }) => show(state))
  show(await call('app.state', {}))
}

export const isDemoOpen = (): boolean => useStore.getState().state?.project?.isDemo ?? false

export const isOnDesktop = (): boolean => useStore.getState().state?.host === 'desktop'

export function useAppState(): AppState {
  const { state } = useStore()
  if (!state) throw new Error('The window was drawn before the state of the app was loaded.')
  return state
}
