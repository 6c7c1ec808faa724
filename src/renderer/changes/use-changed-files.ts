import { useMemo, useState } from 'react'
import type { ChangedFile, Since } from '../../shared/changes'
import { useCommand, useCoreEvent, type Loaded } from '../ui'

export type ListedFile = ChangedFile & { id: string }

/** The list, kept current. Changes that come while it loads wait for the answer, so a busy project still gets one. */
export function useChangedFiles(since: Since): Loaded<ListedFile[]> {
  const [changes, setChanges] = useState(0)
  const [asked, setAsked] = useState(0)
  const count = (): void => setChanges((before) => before + 1)
  useCoreEvent('timeline.entry', count)
  useCoreEvent('git.changed', count)
  const loaded = useCommand('changes.list', { since }, asked)
  if (!loaded.loading && asked !== changes) setAsked(changes)
  const data = useMemo(() => loaded.data?.map((file) => ({ ...file, id: file.path })), [loaded.data])
  return { ...loaded, data }
}
