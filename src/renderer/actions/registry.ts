import { useEffect, useEffectEvent, useState } from 'react'
import { create } from 'zustand'
import { showError } from '../ui'

export interface Action {
  id: string
  title: string
  /** The heading that it stands under in the palette and on the shortcut sheet. */
  group: string
  /** In tinykeys' notation, such as `$mod+Shift+KeyP`. Of several, the first is the one shown. */
  keys?: string | string[]
  /** While false it stays on the shortcut sheet, but cannot be run. */
  enabled?: boolean
  run: () => unknown
}

/** Keys that a component handles itself, listed on the shortcut sheet. */
export interface KeyHint {
  title: string
  group: string
  keys: string
}

/** Actions stay in the order in which they were first offered, however often one is enabled or renamed. */
let mounted = 0
const nextOrder = (): number => ++mounted

export const useRegistry = create<{ actions: (Action & { order: number })[]; hints: KeyHint[] }>(() => ({
  actions: [],
  hints: [],
}))

export const bindingsOf = (action: Pick<Action, 'keys'>): string[] => [action.keys ?? []].flat()

/** Offers an action to the palette, the keyboard and the native menus while the component is mounted. */
export function useAction({ id, title, group, keys, enabled = true, run }: Action): void {
  const runLatest = useEffectEvent(run)
  const [order] = useState(nextOrder)
  const bindings = bindingsOf({ keys }).join(' ')
  useEffect(() => {
    const action = {
      id,
      title,
      group,
      enabled,
      order,
      keys: bindings.split(' ').filter(Boolean),
      run: () => runLatest(),
    }
    useRegistry.setState(({ actions }) => ({ actions: [...actions, action].sort((a, b) => a.order - b.order) }))
    return () => useRegistry.setState(({ actions }) => ({ actions: actions.filter((other) => other !== action) }))
  }, [id, title, group, enabled, order, bindings])
}

/** `hints` is a constant. */
export function useKeyHints(hints: readonly KeyHint[]): void {
  useEffect(() => {
    const own = hints.map((hint) => ({ ...hint }))
    useRegistry.setState((state) => ({ hints: [...state.hints, ...own] }))
    return () => useRegistry.setState((state) => ({ hints: state.hints.filter((hint) => !own.includes(hint)) }))
  }, [hints])
}

/** Does nothing when no such action is on offer. A failure is shown to the person. */
export function runAction(id: string): void {
  const action = useRegistry.getState().actions.findLast((other) => other.id === id && other.enabled)
  new Promise((resolve) => resolve(action?.run())).catch(showError)
}
