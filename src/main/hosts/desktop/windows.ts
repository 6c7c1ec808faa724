import type { Profile } from '../profile'
import { resolveProjectFolder } from '../project-folder'
import { openWindow, type StetWindow } from './window'

/** The app's windows. A project is never shown in two, and opening one never closes another. */
export interface Windows {
  /** The one that was last in front. */
  front(): StetWindow | undefined
  add(): Promise<void>
  /** Brings the folder's window to the front, or opens one. Without a folder, any window will do. */
  show(folder?: string): Promise<void>
  /** Undefined when there is nothing to wait for. A project closes after its window. */
  closing(): Promise<unknown> | undefined
}

export function createWindows(profile: Profile): Windows {
  /** The one that was last in front comes last. */
  const all = new Set<StetWindow>()
  /** A session names its project only once that is open. */
  const opening = new Map<StetWindow, string>()
  const living = (): StetWindow[] => [...all].filter(({ window }) => !window.isDestroyed())
  const rootOf = (shown: StetWindow): string | undefined => opening.get(shown) ?? shown.session.root()
  const showing = (root: string | undefined): StetWindow | undefined => living().findLast((w) => rootOf(w) === root)

  function noteFront(focused: StetWindow): void {
    if (living().at(-1) === focused) return
    all.delete(focused)
    all.add(focused)
    const { session } = focused
    session.announce().catch((error) => session.report('bring the window up to date', error))
  }

  function create(): StetWindow {
    const made = openWindow(profile, { beside: living().at(-1)?.window, open: (folder) => openFrom(made, folder) })
    all.add(made)
    made.window.on('focus', () => noteFront(made))
    void made.closed.finally(() => all.delete(made))
    return made
  }

  async function fill(target: StetWindow, root: string, open: Promise<void>): Promise<void> {
    opening.set(target, root)
    await Promise.all([target.loaded, open.finally(() => opening.delete(target))])
  }

  async function show(folder?: string): Promise<void> {
    const existing = folder === undefined ? living().at(-1) : showing(folder)
    if (existing) return existing.raise()
    const empty = showing(undefined)
    empty?.raise()
    const target = empty ?? create()
    await (folder === undefined ? target.loaded : fill(target, folder, target.session.openAtStart(folder)))
  }

  /** For a folder that the person chose in `asking`, where a failure is then shown. */
  async function openFrom(asking: StetWindow, folder: string): Promise<void> {
    const root = await resolveProjectFolder(folder, profile.home)
    const isFree = rootOf(asking) === undefined || asking.session.isDemo()
    await (isFree && !showing(root) ? fill(asking, root, asking.session.open(root)) : show(root))
  }

  return {
    front: () => living().at(-1),
    add: () => create().loaded,
    show,
    closing: () => (all.size > 0 ? Promise.allSettled([...all].map(({ closed }) => closed)) : undefined),
  }
}
