import type { appCommands, AppState } from '../../../shared/app'
import type { Handlers } from '../../../shared/command'
import type { Publish } from '../../../shared/contract'
import type { Diagnostics } from '../../../shared/doctor'
import { UserError, type Report } from '../../support/errors'
import type { Keys } from '../keys'
import type { WindowState } from '../window-state'
import { completeFolder } from '../project-folder'

interface Options {
  state(): Promise<AppState>
  /** Sends the state to the window. */
  announce(): Promise<void>
  publish: Publish
  windowState: WindowState
  keys: Keys
  log: Report
  chooseFolder?: () => Promise<string | undefined>
  raise?: () => void
  diagnostics(): Promise<Diagnostics>
  open(folder: string): Promise<void>
  openDemo(): Promise<void>
  closeProject(): Promise<void>
}

export function appHandlers(options: Options): Handlers<typeof appCommands> {
  const { announce, windowState, keys, chooseFolder } = options
  return {
    'app.state': options.state,
    'app.openProject': ({ path }) => options.open(path),
    async 'app.chooseProject'() {
      if (!chooseFolder) throw new UserError("A browser cannot pick a folder for Stet. Type the folder's path.")
      const folder = await chooseFolder()
      if (folder) await options.open(folder)
    },
    'app.completeFolder': ({ typed }) => completeFolder(typed),
    'app.openDemo': options.openDemo,
    'app.closeProject': options.closeProject,
    async 'app.forgetProject'({ root }) {
      windowState.forgetProject(root)
      await announce()
    },
    async 'app.saveKey'({ key }) {
      await keys.save(key)
      await announce()
    },
    async 'app.removeKey'() {
      keys.remove()
      await announce()
    },
    'app.raise': () => options.raise?.(),
    'app.diagnostics': options.diagnostics,
    'app.logError': (thrown) => options.log('draw the window', Object.assign(new Error(), thrown)),
    'app.preferences': windowState.preferences,
    'app.setPreference': ({ name, value }) => {
      windowState.setPreference(name, value)
      options.publish({ type: 'app.preferenceChanged', name, value })
    },
  }
}
