import { useEffect, useState } from 'react'
import type { CommandOutput } from '../../../shared/contract'
import type { ProposalSummary } from '../../../shared/review'
import { call } from '../../core'
import { messageOf } from '../../ui'
import { reusingFiles } from '../same-files'

export type Files = CommandOutput<'review.files'>

const MOST_CACHED = 40

/** A card that is scrolled back to has its diff at once, and so its old height. Oldest first. */
const cache = new Map<string, { version: string; files: Files }>()

async function load(id: string, version: string): Promise<Files> {
  const cached = cache.get(id)
  if (cached?.version === version) return cached.files
  const answer = await call('review.files', { id })
  const files = { ...answer, files: reusingFiles(cached?.files.files, answer.files) }
  cache.delete(id)
  cache.set(id, { version, files })
  for (const oldest of [...cache.keys()].slice(0, -MOST_CACHED)) cache.delete(oldest)
  return files
}

/** The files stay, under their own revision, while those of a newer one load. */
export function useFiles(
  { id, revision, status }: ProposalSummary,
  isWanted: boolean,
): { files?: Files; error?: string; retry: () => void } {
  const [state, setState] = useState<{ files?: Files; error?: string }>({ files: cache.get(id)?.files })
  const [attempt, setAttempt] = useState(0)
  useEffect(() => {
    if (!isWanted) return
    let isCurrent = true
    load(id, `${revision} ${status}`).then(
      (files) => isCurrent && setState({ files }),
      (error: unknown) => isCurrent && setState({ error: messageOf(error) }),
    )
    return () => {
      isCurrent = false
    }
  }, [id, revision, status, isWanted, attempt])
  return { ...state, retry: () => setAttempt(attempt + 1) }
}
