import pLimit from 'p-limit'
import { splitPaths } from '../support/joined-paths'
import { createYielder } from '../support/yielding'
import type { DraftsThread, RunJob } from './drafts-thread'
import type { RulesOutline } from './project/snapshot'

/** Gives the present rules on reading. `denies` is truthy for a denied project path. */
export type ReadRules = () => RulesOutline & { denies: (path: string) => unknown }

export interface ProjectLooker {
  /** Has the worker look at every file of the project. */
  look(): Promise<void>
  deniedAmong(paths: string[]): Promise<string[]>
}

export function createProjectLooker(
  run: RunJob,
  takeHeadStart: DraftsThread['takeHeadStart'],
  readRules: ReadRules,
): ProjectLooker {
  const oneAtATime = pLimit(1)

  async function deniedAmong(paths: string[], { denies } = readRules()): Promise<string[]> {
    const yieldIfDue = createYielder()
    const denied: string[] = []
    for (const [index, path] of paths.entries()) {
      if (denies(path)) denied.push(path)
      if (index % 256 === 0) await yieldIfDue()
    }
    return denied
  }

  return {
    deniedAmong,
    look: () =>
      oneAtATime(async () => {
        const rules = readRules()
        const { key, names } = rules
        const unjudged = await run('list', { key, names }, takeHeadStart())
        await run('judge', await deniedAmong(splitPaths(unjudged), rules), key)
      }),
  }
}
