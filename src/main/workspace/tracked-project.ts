import type { History } from '../history/history'
import type { Origin } from '../history/timeline'

/** A project's folder and its history: what nearly every step of the workspace works on. */
export interface TrackedProject {
  root: string
  history: History
  /** The modes of the person's own files and folders are no obstacle. See `access.ts`. */
  opensLocked?: boolean
}

/** An edit respects a mode. Going back must get past whatever a command did to it. */
export const accessFor = (project: TrackedProject, { author }: Origin): TrackedProject => ({
  ...project,
  opensLocked: author === 'rewind',
})
