import { basename, join } from 'node:path'
import { z } from 'zod'
import type { AppState } from '../../shared/app'
import { openStateFile } from '../settings/state-file'
import type { Report } from '../support/errors'

const MAX_RECENT_PROJECTS = 12

/** What the window remembers between runs. */
export interface WindowState {
  recentProjects(): AppState['recentProjects']
  noteProject(root: string): void
  forgetProject(root: string): void
  moveProject(from: string, to: string): void
  preferences(): Record<string, unknown>
  setPreference(name: string, value: unknown): void
}

export function openWindowState(home: string, report: Report): WindowState {
  const recent = openStateFile(join(home, 'recent-projects.json'), { schema: z.array(z.string()), empty: [], report })
  const preferences = openStateFile(join(home, 'preferences.json'), {
    schema: z.record(z.string(), z.unknown()),
    empty: {},
    report,
  })
  return {
    recentProjects: () => recent.read().map((root) => ({ root, name: basename(root) })),
    noteProject: (root) => recent.update((roots) => [...new Set([root, ...roots])].slice(0, MAX_RECENT_PROJECTS)),
    forgetProject: (root) => recent.update((roots) => roots.filter((other) => other !== root)),
    moveProject(from, to) {
      if (recent.read().includes(from))
        recent.update((roots) => [...new Set(roots.map((root) => (root === from ? to : root)))])
    },
    preferences: preferences.read,
    setPreference: (name, value) => preferences.update((all) => ({ ...all, [name]: value ?? undefined })),
  }
}
