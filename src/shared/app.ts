import { z } from 'zod'
import { command } from './command'
import type { Diagnostics } from './doctor'

export interface ProjectInfo {
  root: string
  name: string
  /** The model's replies are scripted. */
  isDemo: boolean
}

export interface KeyStatus {
  /** Where the key in use comes from, or null when there is none. */
  source: 'environment' | 'secret-store' | 'file' | null
  /** The file that holds it, unless it comes from the environment. */
  path?: string
  /** Where a key that the person enters would be kept. */
  savesTo: 'secret-store' | 'file'
  /** Something to tell the person, such as that the system has no secret store. */
  warning?: string
}

export interface AppState {
  version: string
  host: 'desktop' | 'web'
  /** The system that the core runs on, which may differ from the browser's. */
  platform: string
  project: ProjectInfo | null
  /** Why the folder named at start could not be opened. */
  openError?: string
  recentProjects: { root: string; name: string }[]
  key: KeyStatus
}

/** What starts each of the demo's two scripts. */
export const DEMO_PROMPTS = { draft: 'Fix the failing tests.', edit: 'Raise the production timeout to 60 seconds.' }

export const appCommands = {
  'app.state': command<AppState>()(z.object({})),
  /** On the desktop it gets a window of its own, unless this one shows no project, or the demo. */
  'app.openProject': command()(z.object({ path: z.string().min(1) })),
  /** Shows the system's folder picker and opens the choice. Desktop only. */
  'app.chooseProject': command()(z.object({})),
  /** Folders whose path starts with what was typed. */
  'app.completeFolder': command<string[]>()(z.object({ typed: z.string() })),
  'app.openDemo': command()(z.object({})),
  'app.closeProject': command()(z.object({})),
  'app.forgetProject': command()(z.object({ root: z.string() })),
  'app.saveKey': command()(z.object({ key: z.string().trim().min(1).max(1000) })),
  'app.removeKey': command()(z.object({})),
  /** Brings the window to the front, which a page in Electron cannot do itself. */
  'app.raise': command()(z.object({})),
  /** Tries what Stet needs, which takes a few seconds. */
  'app.diagnostics': command<Diagnostics>()(z.object({})),
  /** Logs an error that was thrown in the window. */
  'app.logError': command()(z.object({ name: z.string().max(100), stack: z.string().max(100_000) })),
  /** What the window remembers between runs: pane sizes, view choices, unsent prompts. */
  'app.preferences': command<Record<string, unknown>>()(z.object({})),
  /** A null value forgets the preference. */
  'app.setPreference': command()(z.object({ name: z.string().max(500), value: z.json() })),
}

export type AppEvent =
  | { type: 'app.changed'; state: AppState }
  | { type: 'app.preferenceChanged'; name: string; value: unknown }
  /** Something failed with no command waiting on it. */
  | { type: 'app.problem'; message: string }
  /** The web host can no longer be reached. */
  | { type: 'app.disconnected'; message: string }
  /** Another window, which showed the same, has gone. */
  | { type: 'app.windowClosed' }
  /** A native menu item asks the window to run the action with this id. */
  | { type: 'app.action'; id: string }
