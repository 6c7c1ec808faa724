import { randomBytes } from 'node:crypto'
import type { Publish } from '../../shared/contract'
import type { TerminalColours, TerminalInfo, TerminalSize } from '../../shared/terminal'
import type { ProjectSettings } from '../settings/types'
import { UserError, type Report } from '../support/errors'
import type { HeldCopy } from '../support/program'
import type { Workspace } from '../workspace/types'
import { BackgroundCommands, type BackgroundCommand } from './background-commands'
import type { LeftoverProcesses } from './run-command'
import type { BackgroundPlace, BackgroundTab, Tab } from './tabs'

/** A shell that fails sooner than this never got going, so its tab stays to show why. */
const FAILED_START_MS = 2000
/** Each holds a screen with its scrollback. */
const MOST_ENDED_TABS = 5

export interface Terminals {
  list(): TerminalInfo[]
  /** Undefined once it is closed. */
  find(id: string): Tab | undefined
  /** It takes over the copy, and releases it. */
  openShell(size?: TerminalSize, place?: HeldCopy): Promise<Tab>
  /** It takes over the recording or the copy. `owner` is the conversation. */
  startInBackground(options: { command: string; place: BackgroundPlace; owner?: string }): Promise<BackgroundTab>
  /** One that this owner started. It is found even after the person closed its tab. */
  findBackground(id: string, owner: string | undefined): BackgroundCommand | undefined
  /** Takes what a command left running, to end it on closing. */
  adopt(leftover: LeftoverProcesses): void
  setColours(colours: TerminalColours): void
  closeTab(id: string): Promise<void>
  /** Ends every process. */
  close(): Promise<void>
}

export function createTerminals(options: {
  workspace: Workspace
  settings: ProjectSettings
  resources: string
  publish: Publish
  report: Report
  /** The longest that Enter waits for earlier changes to be recorded. */
  enterHoldMs?: number
}): Terminals {
  const { workspace, settings, resources, publish, report, enterHoldMs } = options
  const tabs = new Map<string, Tab>()
  const background = new BackgroundCommands()
  const underWay = new Set<Promise<unknown>>()
  let leftovers: LeftoverProcesses[] = []
  let endedTabs: string[] = []
  let colours: TerminalColours | undefined
  let isClosed = false
  const forEveryTab = { publish, report, colours: () => colours }

  const list = (): TerminalInfo[] => [...tabs.values()].map(({ info }) => ({ ...info }))
  const onChange = (): void => publish({ type: 'terminal.changed', terminals: list() })

  /** Closing waits for these. Their failures are for whoever holds the promise. */
  function track<Value>(work: Promise<Value>): Promise<Value> {
    const settled: Promise<unknown> = Promise.allSettled([work]).then(() => underWay.delete(settled))
    underWay.add(settled)
    return work
  }

  async function followToExit({ info, finished }: Tab): Promise<void> {
    const startedAt = Date.now()
    info.exitCode = await finished
    info.running = undefined
    const failedToStart = info.exitCode !== 0 && Date.now() - startedAt < FAILED_START_MS
    if (info.kind === 'shell' && !failedToStart) tabs.delete(info.id)
    endedTabs = [...endedTabs, info.id].filter((id) => tabs.has(id))
    for (const id of endedTabs.slice(0, -MOST_ENDED_TABS)) tabs.delete(id)
    onChange()
  }

  /** The pty and the screen load here, so that a run with no terminal does not pay for them. */
  async function add<Kind extends Tab>(
    open: (kinds: typeof import('./tabs'), id: string) => Promise<Kind>,
  ): Promise<Kind> {
    if (isClosed) throw new UserError('The project is closed.')
    const tab = await open(await import('./tabs'), randomBytes(4).toString('hex'))
    tabs.set(tab.info.id, tab)
    track(followToExit(tab)).catch((error: unknown) => report('end a terminal', error))
    onChange()
    if (isClosed) await closeTab(tab.info.id)
    return tab
  }

  async function inCopy<Kind extends Tab>(copy: HeldCopy, opening: Promise<Kind>): Promise<Kind> {
    const tab = await opening.catch(async (error: unknown) => {
      await copy.release()
      throw error
    })
    const end = (): void => void closeTab(tab.info.id).catch((error: unknown) => report('end a terminal', error))
    copy.ended.addEventListener('abort', end)
    if (copy.ended.aborted) end()
    const released = Promise.allSettled([tab.finished]).then(() => {
      copy.ended.removeEventListener('abort', end)
      return copy.release()
    })
    track(released).catch((error: unknown) => report('keep what a terminal changed', error))
    return tab
  }

  async function closeTab(id: string): Promise<void> {
    const tab = tabs.get(id)
    if (!tab) return
    tabs.delete(id)
    onChange()
    await tab.session.end()
    await tab.finished
  }

  return {
    list,
    find: (id) => tabs.get(id),
    openShell(size, place) {
      const { shell } = settings.current()
      const shared = { ...forEveryTab, workspace, shell, resources, size, place, enterHoldMs, onChange }
      const opening = add(({ openShellTab }, id) => openShellTab({ id, ...shared }))
      return track(place ? inCopy(place, opening) : opening)
    },
    async startInBackground({ command, place, owner }) {
      const opening = add(({ openBackgroundTab }, id) => openBackgroundTab({ ...forEveryTab, id, command, place }))
      try {
        const tab = await track('recording' in place ? opening : inCopy(place, opening))
        background.add(tab, owner)
        return tab
      } catch (error) {
        if ('recording' in place) await place.recording.end()
        throw error
      }
    },
    findBackground: (id, owner) => background.find(id, owner),
    adopt(leftover) {
      leftovers = [...leftovers.filter(({ isRunning }) => isRunning()), leftover]
    },
    setColours: (shown) => void (colours = shown),
    closeTab,
    async close() {
      isClosed = true
      const running = leftovers.filter(({ isRunning }) => isRunning())
      await Promise.all([...[...tabs.keys()].map(closeTab), ...running.map(({ end }) => end())])
      await Promise.all(underWay)
    },
  }
}
