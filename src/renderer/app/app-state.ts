import { create } from 'zustand'
import type { AppState } from '../../shared/app'
import { call, on } from '../core'

const useStore = create<{ state?: AppState }>(() => ({}))

export async function loadAppState(): Promise<void> {
  on('app.changed', ({ state }) => useStore.setState({ state }))
  useStore.setState({ state: await call('app.state', {}) })
}

export const isDemoOpen = (): boolean => useStore.getState().state?.project?.isDemo ?? false

export function useAppState(): AppState {
  const { state } = useStore()
  if (!state) throw new Error('The window was drawn before the state of the app was loaded.')
  return state
}
