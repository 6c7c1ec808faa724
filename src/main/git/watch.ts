import { join } from 'node:path'
import type { Report } from '../support/errors'
import { lookUp, stampOf } from '../workspace/disk'
import { gitFolderOf } from '../workspace/git-head'
import { isDenied } from '../workspace/observe'

const LOOK_MS = 700
/** Git replaces HEAD and the index by a rename, which shows on their folder. A commit alone shows in the others. */
const TELLTALES = ['.', 'logs/HEAD', 'reftable']

/** It looks by the clock, since the repository may not exist yet. Gives the function that stops it. */
export function watchRepository(root: string, onChange: () => void, report: Report): () => void {
  let seen: string | undefined
  function look(): void {
    try {
      const folder = gitFolderOf(root)
      const found = folder ? TELLTALES.flatMap((name) => lookUp(join(folder, name)) ?? []) : []
      const stamps = found.map(stampOf).join()
      if (seen !== undefined && stamps !== seen) onChange()
      seen = stamps
    } catch (error) {
      if (isDenied(error)) return
      clearInterval(timer)
      report('follow the git repository', error)
    }
  }
  const timer = setInterval(look, LOOK_MS).unref()
  look()
  return () => clearInterval(timer)
}
