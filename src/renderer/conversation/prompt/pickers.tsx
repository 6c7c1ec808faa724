import { Eye, FilePen, Map as MapIcon, Zap } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Effort } from '../../../shared/settings-schema'
import { runAction, useAction } from '../../actions'
import { ModelPicker, useModelsOf } from '../../providers/model-picker'
import { Button, Select, Tooltip } from '../../ui'
import styles from './prompt-box.module.css'
import { REVIEW_MODES } from './review-modes'
import type { Choices, Composer } from './use-composer'

const MODE_ICONS = { review: Eye, draft: FilePen, acceptEdits: Zap }
const NEXT_MODE = { review: 'draft', draft: 'acceptEdits', acceptEdits: 'review' } as const

const EFFORTS: Record<Effort, string> = {
  low: 'Low effort',
  medium: 'Medium effort',
  high: 'High effort',
  xhigh: 'Extra high effort',
  max: 'Max effort',
}

const PLAN_KEYS = '$mod+Shift+KeyX'
const PICKER = { variant: 'ghost', side: 'top', onClosed: () => runAction('prompt.focus') } as const

/** The model and the effort of Stet's own agent. */
function ModelPickers({ choices, choose }: { choices: Choices; choose: Composer['choose'] }): ReactNode {
  const info = useModelsOf(choices.provider, choices.model).find(({ id }) => id === choices.model)
  const efforts = info?.efforts ?? []
  const effort = efforts.find((offered) => offered === choices.effort)
  return (
    <>
      <ModelPicker
        provider={choices.provider}
        model={choices.model}
        name={info?.name}
        onPick={(provider, model, picked) =>
          choose({ provider, model, effort: picked?.efforts.find((offered) => offered === effort) ?? null })
        }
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

export function Pickers({ composer: { choices, choose } }: { composer: Composer }): ReactNode {
  useAction({
    id: 'prompt.mode',
    title: 'Switch the review mode',
    group: 'Message box',
    keys: '$mod+Shift+M',
    run: () => choices && choose({ mode: NEXT_MODE[choices.mode] }),
  })
  useAction({
    id: 'prompt.plan',
    title: choices?.isPlanning ? 'Leave plan mode' : 'Plan first, and only read until then',
    group: 'Message box',
    keys: PLAN_KEYS,
    run() {
      choose({ isPlanning: !choices?.isPlanning })
      runAction('prompt.focus')
    },
  })
  if (!choices) return null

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
      <Tooltip content="The agent only reads, until you approve its plan" keys={PLAN_KEYS}>
        <Button
          className={styles.plan}
          variant="ghost"
          size="sm"
          icon={MapIcon}
          aria-pressed={choices.isPlanning}
          onClick={() => runAction('prompt.plan')}
        >
          Plan
        </Button>
      </Tooltip>
      <ModelPickers choices={choices} choose={choose} />
    </>
  )
}
