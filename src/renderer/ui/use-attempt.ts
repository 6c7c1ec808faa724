import { useState } from 'react'
import { messageOf } from './format'

interface Attempt {
  busy: boolean
  error: string | undefined
  attempt: (work: () => Promise<unknown>) => void
  clearError: () => void
}

/** For work that a form starts, and whose failure is shown in that form. */
export function useAttempt(): Attempt {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false })
  return {
    busy: state.busy,
    error: state.error,
    attempt(work) {
      setState({ busy: true })
      work().then(
        () => setState({ busy: false }),
        (error: unknown) => setState({ busy: false, error: messageOf(error) }),
      )
    },
    clearError: () => setState(({ busy }) => ({ busy })),
  }
}
