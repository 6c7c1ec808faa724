import { shortCommit, type CommitContent } from '../../../shared/git'
import { call, on } from '../../core'
import { createProjectStore, shownProject } from '../../shown-project'
import { getPreference, messageOf, setPreference, showError, showToast, usePreference } from '../../ui'

interface Committing {
  isRunning: boolean
  isStopped?: boolean
  /** What git and its hooks have printed. */
  output: string
  /** Why the last try made no commit, or what went wrong after it had. */
  problem?: string
}

/** Outside the page, which may be left while the hooks run. */
export const useCommitting = createProjectStore<Committing>(() => ({ isRunning: false, output: '' }))

export const dismissProblem = (): void => useCommitting.setState({ output: '', problem: undefined })

const messageName = (): string => `changes.message.${shownProject()}`

/** The message is stored as it is typed, and stays until a commit has it. */
export function useMessage(): [string, (message: string) => void] {
  const [message, setMessage] = usePreference(messageName(), '')
  return [message, (text) => setMessage(text || null)]
}

/** Answers whether the commit was made. `useCommitting` has the reason when it was not. */
export async function commit(content: CommitContent, message: string): Promise<boolean> {
  const name = messageName()
  const update = (state: Partial<Committing>): void => {
    if (name === messageName()) useCommitting.setState(state)
  }
  update({ isRunning: true, isStopped: false, output: '', problem: undefined })
  const stopListening = on('git.output', ({ output }) => update({ output }))
  try {
    const { commit: made, output, warning } = await call('git.commit', { content, message })
    if (made === null) {
      const why = useCommitting.getState().isStopped ? 'You stopped the commit.' : 'Git or one of its hooks refused.'
      update({ output, problem: `Nothing was committed. ${why}` })
      return false
    }
    update({ output: '', problem: warning })
    if (getPreference(name, '') === message) setPreference(name, null)
    showToast(`Committed ${shortCommit(made)}`)
    return true
  } catch (error) {
    update({ problem: messageOf(error) })
    return false
  } finally {
    stopListening()
    update({ isRunning: false })
  }
}

export function stopCommit(): void {
  useCommitting.setState({ isStopped: true })
  call('git.stopCommit', {}).catch(showError)
}
