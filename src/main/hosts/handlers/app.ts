import type { appCommands, AppState } from '../../../shared/app'
import type { Handlers } from '../../../shared/command'
import { UserError, type Report } from '../../support/errors'
import type { Keys } from '../keys'
import type { Memory } from '../memory'
import { completeFolder } from '../project-folder'

interface Parts {
  state(): Promise<AppState>
  /** Sends the state to the window. */
  announce(): Promise<void>
  memory: Memory
  keys: Keys
  log: Report
  chooseFolder?: () => Promise<string | undefined>
  open(folder: string): Promise<void>
  openDemo(): Promise<void>
  closeProject(): Promise<void>
}

export function appHandlers(parts: Parts): Handlers<typeof appCommands> {
  const { announce, memory, keys, chooseFolder } = parts
  return {
    'app.state': parts.state,
    'app.openProject': ({ path }) => parts.open(path),
    async 'app.chooseProject'() {
      if (!chooseFolder) throw new UserError("A browser cannot pick a folder for Stet. Type the folder's path.")
      const folder = await chooseFolder()
      if (folder) await parts.open(folder)
    },
    'app.completeFolder': ({ typed }) => completeFolder(typed),
    'app.openDemo': parts.openDemo,
    'app.closeProject': parts.closeProject,
    async 'app.forgetProject'({ root }) {
      memory.forgetProject(root)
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
    'app.logError': (thrown) => parts.log('draw the window', Object.assign(new Error(), thrown)),
    'app.preferences': memory.preferences,
    'app.setPreference': ({ name, value }) => memory.setPreference(name, value),
  }
}
