import { GitMerge } from 'lucide-react'
import type { ReactNode } from 'react'
import { call } from '../../core'
import { Strip } from '../../diff/notes'
import styles from '../../draft/draft.module.css'
import { Names } from '../../draft/names'
import { NotApplied } from '../../draft/not-applied'
import { RunList } from '../../draft/run-list'
import { Button, showError } from '../../ui'
import { inOrder } from '../state/commands'
import { followAgent, type Review } from '../use-review'
import { ErrorsElsewhere } from '../errors-elsewhere'

/** What concerns a draft as a whole: its runs, its conflicts, and what Apply leaves out. */
export function DraftHead({ review }: { review: Review }): ReactNode {
  const { id, files, draft, checkField, refocus } = review
  const conflicts = files.filter(({ conflict, mark }) => conflict && mark !== 'rejected').map(({ path }) => path)

  // It starts in its turn, but the choices that follow do not wait for its end.
  const check = (command: string): void =>
    void inOrder(id, () => void call('draft.check', { id, command }).catch(showError))
  const handOver = (
    <Button
      size="sm"
      disabled={draft.status?.isWorking}
      onClick={({ detail: clicks }) =>
        clicks < 2 && void inOrder(id, () => call('draft.handOverConflicts', { id }).then(followAgent))
      }
    >
      Hand to the agent
    </Button>
  )
  return (
    <section className={styles.head} aria-label="Runs">
      {conflicts.length > 0 && (
        <Strip icon={GitMerge} tone="danger" action={handOver}>
          <Names names={conflicts} /> {conflicts.length === 1 ? 'conflicts' : 'conflict'} with changes in your project.
          Apply leaves {conflicts.length === 1 ? 'it' : 'them'} in the draft.
        </Strip>
      )}
      <RunList draft={id} loaded={draft} checkField={checkField} onCheck={check} onLeave={refocus} />
      <ErrorsElsewhere review={review.summary} />
      <NotApplied status={draft.status} />
    </section>
  )
}
