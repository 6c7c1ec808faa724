import { setTimeout as delay } from 'node:timers/promises'
import {
  ModelError,
  type ModelFailure,
  type ModelReply,
  type ModelRequest,
  type ReplyProgress,
} from '../../providers/model'
import type { Agent } from './agent'
import type { ReplyView } from './reply-view'
import { SilenceWatch } from './silence'

/** The wait before each further try, in seconds. Where nothing answers, it is better to say so soon. */
const WAITS: Partial<Record<ModelFailure, number[]>> = {
  busy: [0.5, 2, 4, 8, 15, 30, 30, 60],
  unreachable: [0.3, 1],
}
const LONGEST_WAIT_MS = 5 * 60_000

function waitBeforeRetry(error: ModelError, attempt: number): number {
  const seconds = WAITS[error.failure]?.[attempt - 1]
  if (seconds === undefined) {
    throw error.failure === 'busy' ? new ModelError('busy', `${error.message} Stet tried ${attempt} times.`) : error
  }
  const wait = error.retryAfterMs ?? seconds * 1000 * (1 - Math.random() / 4)
  if (wait <= LONGEST_WAIT_MS) return Math.round(wait)
  throw new ModelError('busy', `${error.message} Try again in ${Math.ceil(wait / 60_000)} minutes.`)
}

/** Sends one request, and tries again while that can help. Without a view the reply is taken for a summary. */
export async function ask(
  agent: Agent,
  contents: Pick<ModelRequest, 'system' | 'tools' | 'messages'>,
  view?: ReplyView,
): Promise<ModelReply> {
  const { signal } = agent.context
  const silence = new SilenceWatch(agent, { kind: view ? 'working' : 'compacting' })
  function onProgress(progress: ReplyProgress): void {
    view?.advance(progress)
    agent.onReplyStart?.()
  }

  for (let attempt = 1; ; attempt++) {
    signal.throwIfAborted()
    const again = silence.start()
    try {
      const { provider, ...choice } = agent.choice()
      const request = { ...contents, ...choice, wantsSummary: !view }
      return await provider.reply(request, {
        signal: AbortSignal.any([signal, again]),
        onProgress,
        onData: silence.heard,
      })
    } catch (error) {
      silence.stop()
      if (signal.aborted) {
        const seen = view?.keepText()
        if (seen) agent.interrupted?.(seen)
        throw error
      }
      view?.discard()
      if (again.aborted) continue
      if (!(error instanceof ModelError)) throw error
      const wait = waitBeforeRetry(error, attempt)
      agent.setActivity({ kind: 'retrying', at: Date.now() + wait, attempt, reason: error.message })
      await delay(wait, undefined, { signal })
    } finally {
      silence.stop()
    }
  }
}
