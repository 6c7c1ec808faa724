import { onTestFinished } from 'vitest'
import { openStore } from '../../src/main/store/store'
import type { Report } from '../../src/main/support/errors'
import { openWorkspace } from '../../src/main/workspace/workspace'
import type { CoreEvent } from '../../src/shared/contract'
import type { Settings } from '../../src/shared/settings-schema'
import { failOnReport, fixedSettings, scratch } from './fixtures'
import type { Files } from './scratch'

interface Options {
  settings?: Partial<Settings>
  watch?: boolean
  report?: Report
  /** False returns while the baseline is still being taken. */
  baselined?: boolean
}

/** Opens the workspace of an existing project, as a restart or a second process would. Closed when the test ends. */
export async function reopenWorkspace(place: { root: string; home: string }, options: Options = {}) {
  const { root, home } = place
  const { watch = false, report = failOnReport, baselined = true } = options
  const settings = fixedSettings(options.settings)
  const events: CoreEvent[] = []
  const publish = (event: CoreEvent) => void events.push(event)
  const store = openStore({ home, root })
  const workspace = await openWorkspace({ root, store, settings, publish, report, watch })
  async function close() {
    await workspace.close()
    store.close()
  }
  onTestFinished(close)
  if (baselined) await workspace.whenBaselined()
  return { root, home, store, workspace, settings, events, publish, close }
}

/** A scratch project with its store and workspace. All is closed and removed when the test ends. */
export const openTestWorkspace = (files?: Files, options?: Options) => reopenWorkspace(scratch(files), options)
