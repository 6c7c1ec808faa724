import { create, type StoreApi, type UseBoundStore } from 'zustand'

const useRoot = create<string | undefined>(() => undefined)

/** The folder of the project that this window shows. */
export const shownProject = useRoot.getState
export const setShownProject = (root: string | undefined): void => useRoot.setState(root, true)

/** From a call for a project that the window no longer shows. */
export class ClosedProjectError extends Error {}

export const onProjectChange = (listener: () => void): void => void useRoot.subscribe(listener)

/** For state that outlives its components. It starts afresh with each project, so that it cannot act on another. */
export function createProjectStore<State>(initial: () => State): UseBoundStore<StoreApi<State>> {
  const store = create<State>(initial)
  onProjectChange(() => store.setState(initial(), true))
  return store
}
