import type { ComponentProps, ReactNode } from 'react'
import type { ConversationSummary, Usage } from '../../../shared/conversation'
import type { GuestSummary } from '../../../shared/guest'
import { runAction } from '../../actions'
import { Button, Popover } from '../../ui'
import styles from './usage-meter.module.css'

const count = new Intl.NumberFormat('en').format
const percent = new Intl.NumberFormat('en', { style: 'percent' }).format
const dollars = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD' }).format

const costInWords = (cost: NonNullable<Usage['cost']>): string =>
  cost.isPartial
    ? `${dollars(cost.dollars)}+`
    : cost.dollars > 0 && cost.dollars < 0.01
      ? '<$0.01'
      : dollars(cost.dollars)

function compact(): void {
  runAction('conversation.compact')
  runAction('prompt.focus')
}

function Meter({ fullness, children, ...rest }: ComponentProps<typeof Button> & { fullness: number }): ReactNode {
  return (
    <Button
      className={styles.meter}
      variant="ghost"
      size="sm"
      aria-label={`Context ${percent(fullness)} full`}
      {...rest}
    >
      <svg viewBox="0 0 14 14" aria-hidden>
        <circle cx="7" cy="7" r="5.5" />
        <circle cx="7" cy="7" r="5.5" pathLength="1" strokeDasharray={`${fullness} 1`} />
      </svg>
      {percent(fullness)}
      {children}
    </Button>
  )
}

function GuestMeter({ guest: { title, context } }: { guest: GuestSummary }): ReactNode {
  if (!context?.size) return null
  const { used, size } = context
  return (
    <Popover side="top" label="Context use" trigger={<Meter fullness={Math.min(1, used / size)} />}>
      {title} counts {count(used)} of {count(size)} tokens.
    </Popover>
  )
}

export function UsageMeter({ summary: { usage, activity, guest } }: { summary: ConversationSummary }): ReactNode {
  if (guest) return <GuestMeter guest={guest} />
  const sent = usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens
  if (sent === 0) return null
  const fullness = Math.min(1, usage.contextTokens / usage.contextLimit)
  const cost = usage.cost && costInWords(usage.cost)
  const figures = {
    'Input tokens': count(sent),
    'Read from the cache': count(usage.cacheReadTokens),
    'Written to the cache': count(usage.cacheWriteTokens),
    'Cache hits': percent(usage.cacheReadTokens / sent),
    'Output tokens': count(usage.outputTokens),
    ...(cost && { [usage.cost?.isPartial ? 'Cost, where the price is known' : 'Cost at list prices']: cost }),
  }

  return (
    <Popover
      side="top"
      label="Context and token use"
      trigger={<Meter fullness={fullness}>{cost && ` · ${cost}`}</Meter>}
    >
      <dl className={styles.figures}>
        <div className={styles.context}>
          <dt>Context</dt>
          <dd>
            {count(usage.contextTokens)} of {count(usage.contextLimit)}
            {usage.isLimitAssumed && ' (assumed)'}
          </dd>
        </div>
        {Object.entries(figures).map(([name, figure]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
      <div className={styles.compact}>
        Stet compacts before the context fills.
        <Button size="sm" disabled={activity.kind !== 'idle'} onClick={compact}>
          Compact now
        </Button>
      </div>
    </Popover>
  )
}
