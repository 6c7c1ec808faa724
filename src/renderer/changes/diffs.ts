import { useEffect, useEffectEvent, useState } from 'react'
import type { ChangedDiff, ChangedFile, Since } from '../../shared/changes'
import { call } from '../core'
import { onProjectChange } from '../shown-project'
import { messageOf } from '../ui'

const MOST_KEPT = 60

/** Oldest first. A file that is scrolled back to has its diff at once, and with it its old height. */
const kept = new Map<string, ChangedDiff>()
onProjectChange(() => kept.clear())

const keyOf = (since: Since, { path, version }: ChangedFile): string => JSON.stringify([since, path, version])

export async function loadDiff(since: Since, file: ChangedFile): Promise<ChangedDiff> {
  const key = keyOf(since, file)
  const diff = kept.get(key) ?? (await call('changes.diff', { since, path: file.path }))
  if (diff.version === file.version) kept.set(key, diff)
  for (const oldest of [...kept.keys()].slice(0, -MOST_KEPT)) kept.delete(oldest)
  return diff
}

interface LoadedDiff {
  diff?: ChangedDiff
  error?: string
}

/** The old version stays until the new one is here, and for as long as it `isHeld`. */
export function useDiff(since: Since, file: ChangedFile, isHeld: boolean): LoadedDiff & { retry: () => void } {
  const key = keyOf(since, file)
  const [loaded, setLoaded] = useState<LoadedDiff>(() => ({ diff: kept.get(key) }))
  const [tries, setTries] = useState(0)
  const load = useEffectEvent(() => loadDiff(since, file))
  const isWanted = !isHeld || loaded.diff === undefined
  useEffect(() => {
    if (!isWanted) return
    let isCurrent = true
    load().then(
      (diff) => isCurrent && setLoaded({ diff }),
      (error: unknown) => isCurrent && setLoaded({ error: messageOf(error) }),
    )
    return () => {
      isCurrent = false
    }
  }, [key, isWanted, tries])
  return { ...loaded, retry: () => setTries(tries + 1) }
}
