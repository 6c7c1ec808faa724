import type { History } from '../history/history'

/** A project's folder and its history: what nearly every step of the workspace works on. */
export interface TrackedProject {
  root: string
  history: History
}
