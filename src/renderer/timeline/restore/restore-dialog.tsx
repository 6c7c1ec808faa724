import { CircleCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import type { EntrySummary, RestoreRequest } from '../../../shared/timeline'
import { call } from '../../core'
import { EmptyState, ErrorState, LoadingState, plural, useCommand } from '../../ui'
import { closeDialogs, previewRestore } from '../dialog-store'
import { useEntrySummary } from '../use-entry-summary'
import { formatMoment, shorten } from '../wording'
import { announceRestore } from './announce'
import { PlanDialog } from './plan-dialog'
import { PlanFiles } from './plan-files'
import { PlanNotes } from './plan-notes'
import { usePlan } from './use-plan'

interface Wording {
  title: string
  description: string
  verb: string
}

function wordingOf(request: RestoreRequest, entry: EntrySummary | undefined): Wording {
  const change = entry ? `“${shorten(entry.label)}” (${formatMoment(entry.time)})` : 'this change'
  const file = request.paths?.[0]
  if (request.kind === 'undo') {
    const { length } = request.entries
    const what = length === 1 ? `#${request.entries[0]}` : plural(length, 'change')
    return {
      title: file === undefined ? `Undo ${what}` : `Undo ${what} in ${file}`,
      description: `Reverses ${length === 1 ? change : 'these changes'} and keeps all other work.`,
      verb: 'Undo',
    }
  }
  const back = `back to just before ${change}. Later changes are taken back too.`
  return file === undefined
    ? { title: `Rewind to before #${request.entry}`, description: `Files go ${back}`, verb: 'Rewind' }
    : { title: `Restore ${file}`, description: `This file alone goes ${back}`, verb: 'Restore' }
}

export function RestoreDialog({ request }: { request: RestoreRequest }): ReactNode {
  const [id, ...others] = request.kind === 'rewind' ? [request.entry] : request.entries
  const { entry } = useEntrySummary(others.length === 0 ? id : undefined)
  const preview = useCommand('timeline.preview', { request })
  const plan = usePlan(preview.data, preview)
  const { title, description, verb } = wordingOf(request, entry)

  function confirm(): void {
    plan.confirm(async ({ token = '', paths = request.paths, discardsUnstored }) => {
      announceRestore(await call('timeline.restore', { request: { ...request, paths, discardsUnstored }, token }))
      closeDialogs()
    })
  }

  function body(): ReactNode {
    if (preview.error) return <ErrorState title="This cannot be done" message={preview.error} onRetry={plan.refresh} />
    if (!preview.data) return <LoadingState label="Comparing with the files as they are now…" />
    if (plan.files.length > 0) return <PlanFiles plan={plan} request={request} />
    return (
      <EmptyState icon={CircleCheck} title="Nothing to take back">
        The files are already as this would leave them.
      </EmptyState>
    )
  }

  return (
    <PlanDialog
      {...{ title, description, plan }}
      movesFiles
      confirmLabel={plan.canConfirm ? `${verb} ${plural(plan.chosen.length, 'file')}` : verb}
      onConfirm={confirm}
      onClose={() => previewRestore(undefined)}
    >
      <PlanNotes plan={plan} request={request} />
      {body()}
    </PlanDialog>
  )
}
