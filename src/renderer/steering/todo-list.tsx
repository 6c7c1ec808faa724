import { Circle, CircleCheck, CircleDot, ListChecks } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TodoStep } from '../../shared/conversation'
import { Card, CardHeader } from '../ui'
import styles from './steering.module.css'

const STATES = {
  pending: { Icon: Circle, name: 'To do' },
  in_progress: { Icon: CircleDot, name: 'Begun' },
  completed: { Icon: CircleCheck, name: 'Done' },
}

export function TodoList({ steps }: { steps: TodoStep[] }): ReactNode {
  const done = steps.filter(({ status }) => status === 'completed').length
  return (
    <Card role="group" aria-label="To-do list">
      <CardHeader className={styles.head}>
        <ListChecks />
        <span>To-do list</span>
        {done} of {steps.length} done
      </CardHeader>
      <ol className={styles.steps}>
        {steps.map(({ text, status }, index) => {
          const { Icon, name } = STATES[status]
          return (
            <li key={index} data-status={status}>
              <Icon role="img" aria-label={name} aria-hidden={false} />
              {text}
            </li>
          )
        })}
      </ol>
    </Card>
  )
}
