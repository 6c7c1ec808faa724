import type { ReactNode } from 'react'
import { useDialogs } from './dialog-store'
import { EntryDialog } from './entry/entry-dialog'
import { RestoreDialog } from './restore/restore-dialog'

/** Mounted once for each open project. */
export function TimelineDialogs(): ReactNode {
  const { viewed, restoring } = useDialogs()
  return (
    <>
      {viewed && <EntryDialog {...viewed} />}
      {restoring && <RestoreDialog key={JSON.stringify(restoring)} request={restoring} />}
    </>
  )
}
