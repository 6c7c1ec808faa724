import type { ReactNode } from 'react'
import { create } from 'zustand'
import { useConversations } from '../conversation/conversations'
import { call } from '../core'
import { isBusy, useTerminals } from '../terminal/store'
import { Button, Dialog } from '../ui'
import styles from './app-dialogs.module.css'
import { isDemoOpen, isOnDesktop } from './app-state'

interface Question {
  running: string[]
  answer: (leaves: boolean) => void
}

const useQuestion = create<Question | null>(() => null)

function runningWork(): string[] {
  const conversations = [...(useConversations.getState().summaries?.values() ?? [])]
  const { terminals = [] } = useTerminals.getState()
  return [
    ...conversations.filter(({ activity }) => activity.kind !== 'idle').map(({ title }) => `The agent: ${title}`),
    ...terminals.filter(isBusy).map(({ running, title }) => `A terminal: ${running ?? title}`),
  ]
}

/** Leaving a project ends its turns and its terminals, so the person is asked first if any is at work. */
async function leaveBy(leave: () => Promise<void>): Promise<boolean> {
  const running = isDemoOpen() ? [] : runningWork()
  const leaves =
    running.length === 0 || (await new Promise<boolean>((answer) => useQuestion.setState({ running, answer }, true)))
  useQuestion.setState(null, true)
  if (leaves) await leave()
  return leaves
}

/** On the desktop another project gets another window, and nothing is left. */
const openBy = (open: () => Promise<void>): Promise<boolean> =>
  isOnDesktop() ? open().then(() => true) : leaveBy(open)

/** Each answers false when the person chose to stay. */
export const openProject = (path: string): Promise<boolean> => openBy(() => call('app.openProject', { path }))
export const chooseProject = (): Promise<boolean> => openBy(() => call('app.chooseProject', {}))
export const closeProject = (): Promise<boolean> => leaveBy(() => call('app.closeProject', {}))

export function LeaveProjectDialog(): ReactNode {
  const question = useQuestion()
  if (!question) return null
  const stay = (): void => question.answer(false)
  const footer = (
    <>
      <Button autoFocus onClick={stay}>
        Stay
      </Button>
      <Button variant="danger" onClick={() => question.answer(true)}>
        Stop and leave
      </Button>
    </>
  )
  return (
    <Dialog
      title="Leave this project?"
      description="This stops what is still running. Conversations and waiting edits are kept."
      size="sm"
      footer={footer}
      onClose={stay}
    >
      <ul className={styles.running}>
        {question.running.map((work, index) => (
          <li key={index} className="truncate" title={work}>
            {work}
          </li>
        ))}
      </ul>
    </Dialog>
  )
}
