import { useEffect, useEffectEvent, useState } from 'react'
import type { DraftStatus } from '../../shared/draft'
import type { ReviewSummary } from '../../shared/review'
import { call } from '../core'
import { messageOf, useCoreEvent } from '../ui'

export interface LoadedStatus {
  /** The latest answer. It stays while a newer one loads. */
  status: DraftStatus | undefined
  error: string | undefined
  /** Neither the draft nor the project has changed since it was asked for, so its `current` marks hold. */
  isCompared: boolean
  retry: () => void
}

interface Answer {
  files: string
  news: number
  status?: DraftStatus
  error?: string
}

/** Each answer looks at the project's files, so one is asked for at a time, however much happens meanwhile. A card has none. */
export function useDraftStatus({ id, kind, revision }: ReviewSummary): LoadedStatus {
  const [entries, setEntries] = useState(0)
  const [news, setNews] = useState(0)
  const [answer, setAnswer] = useState<Answer>()
  const retry = (): void => setNews((count) => count + 1)
  useCoreEvent('timeline.entry', () => kind === 'draft' && setEntries((count) => count + 1))
  useCoreEvent('draft.changed', (event) => event.id === id && retry())

  const files = `${id} ${revision} ${entries}`
  const isBehind = kind === 'draft' && (answer?.files !== files || answer.news !== news)
  const ask = useEffectEvent(() => {
    call('draft.status', { id }).then(
      (status) => setAnswer({ files, news, status }),
      (error: unknown) => setAnswer({ files, news, error: messageOf(error) }),
    )
  })
  useEffect(() => {
    if (isBehind) ask()
  }, [isBehind, answer])

  return { status: answer?.status, error: answer?.error, isCompared: answer?.files === files, retry }
}
