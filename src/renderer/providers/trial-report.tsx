import { CircleCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ProviderState, TrialResult } from '../../shared/provider'
import { Callout, counted } from '../ui'
import { contextWarningOf } from './provider-store'
import styles from './providers.module.css'

export function TrialReport({
  provider,
  result,
}: {
  provider: Pick<ProviderState, 'name' | 'setting'>
  result: TrialResult
}): ReactNode {
  const model = result.models.find(({ id }) => id === result.model)
  if (result.problem || !model) return <Callout tone="error">{result.problem}</Callout>
  const warning = contextWarningOf(provider, model)
  const size = model.contextLimit
    ? `Its context is ${counted(model.contextLimit)} tokens.`
    : 'The size of its context is not known.'
  return (
    <>
      <p className={styles.passed} role="status">
        <CircleCheck />
        <span>
          {model.name} answered. {!warning && size}
        </span>
      </p>
      {warning && <Callout tone="warning">{warning}</Callout>}
    </>
  )
}
