import pLimit from 'p-limit'
import type { ProjectSettings } from '../settings/types'
import { createYielder } from '../support/yielding'
import type { DraftsThread, RunJob } from './drafts-thread'

/** Gives the present read rules as a test, whose answer is truthy for a denied project path. */
export type DenyMatcher = () => (path: string) => unknown

export interface ProjectLooker {
  /** Has the worker look at every file of the project. */
  look(): Promise<void>
  deniedAmong(paths: string[]): Promise<string[]>
}

export function createProjectLooker(
  run: RunJob,
  takeListing: DraftsThread['takeListing'],
  settings: ProjectSettings,
  denyMatcher: DenyMatcher,
): ProjectLooker {
  const oneAtATime = pLimit(1)

  async function deniedAmong(paths: string[]): Promise<string[]> {
    const isDenied = denyMatcher()
    const yieldIfDue = createYielder()
    const denied: string[] = []
    for (const [index, path] of paths.entries()) {
      if (isDenied(path)) denied.push(path)
      if (index % 256 === 0) await yieldIfDue()
    }
    return denied
  }

  return {
    deniedAmong,
    look: () =>
      oneAtATime(async () => {
        const rulesKey = JSON.stringify(settings.current().permissions.deny)
        const unjudged = (await takeListing()) ?? (await run('list', rulesKey))
        await run('judge', await deniedAmong(unjudged.split('\0').slice(0, -1)), rulesKey)
      }),
  }
}
