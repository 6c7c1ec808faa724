import { Eye, FilePen, Zap } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Effort } from '../../../shared/settings-schema'
import { runAction, useAction } from '../../actions'
import { Select, useCommand, useCoreEvent } from '../../ui'
import { REVIEW_MODES } from './review-modes'
import type { Composer } from './use-composer'

const MODE_ICONS = { review: Eye, draft: FilePen, acceptEdits: Zap }
const NEXT_MODE = { review: 'draft', draft: 'acceptEdits', acceptEdits: 'review' } as const

const EFFORTS: Record<Effort, string> = {
  low: 'Low effort',
  medium: 'Medium effort',
  high: 'High effort',
  xhigh: 'Extra high effort',
  max: 'Max effort',
}

const PICKER = { variant: 'ghost', side: 'top', onClosed: () => runAction('prompt.focus') } as const

export function Pickers({ composer: { choices, choose } }: { composer: Composer }): ReactNode {
  const { data: models = [], reload } = useCommand('conversation.models', {})
  // Another key or endpoint may serve other models.
  useCoreEvent('app.changed', ({ state }) => state.project && reload())
  useCoreEvent('settings.changed', reload)
  useAction({
    id: 'prompt.mode',
    title: 'Switch the review mode',
    group: 'Prompt box',
    keys: '$mod+Shift+M',
    run: () => choices && choose({ mode: NEXT_MODE[choices.mode] }),
  })
  if (!choices) return null

  const effortsOf = (model: string): Effort[] => models.find(({ id }) => id === model)?.efforts ?? []
  const efforts = effortsOf(choices.model)
  const effort = efforts.find((offered) => offered === choices.effort)
  const listed = models.map(({ id, name }) => ({ value: id, label: name.replace(/^Claude /, '') }))
  const isListed = listed.some(({ value }) => value === choices.model)

  return (
    <>
      <Select
        {...PICKER}
        label="Review mode"
        icon={MODE_ICONS[choices.mode]}
        value={choices.mode}
        options={REVIEW_MODES}
        onChange={(mode) => choose({ mode })}
      />
      <Select
        {...PICKER}
        label="Model"
        value={choices.model}
        options={isListed ? listed : [{ value: choices.model, label: choices.model }, ...listed]}
        onChange={(model) => choose({ model, effort: effortsOf(model).find((offered) => offered === effort) ?? null })}
      />
      {efforts.length > 0 && (
        <Select<Effort | 'default'>
          {...PICKER}
          label="Effort"
          value={effort ?? 'default'}
          options={[
            { value: 'default', label: 'Default effort' },
            ...efforts.map((value) => ({ value, label: EFFORTS[value] })),
          ]}
          onChange={(chosen) => choose({ effort: chosen === 'default' ? null : chosen })}
        />
      )}
    </>
  )
}
