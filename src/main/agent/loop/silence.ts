import type { Activity } from '../../../shared/conversation'
import type { Agent } from './agent'

/** A model may think for longer than this, so the person is told and nothing is broken off. */
const SILENCE_MS = 20_000

/** Says when a request gets no answer, and goes on saying so through further tries until one comes. */
export class SilenceWatch {
  #request = new AbortController()
  #timer: NodeJS.Timeout | undefined
  #silentSince: number | undefined

  constructor(
    private readonly agent: Pick<Agent, 'setActivity' | 'silentRequests'>,
    private readonly usual: Activity,
  ) {}

  /** For each try. The signal aborts when the person asks for another. */
  start(): AbortSignal {
    this.#request = new AbortController()
    if (this.#silentSince === undefined) {
      this.agent.setActivity(this.usual)
      this.#listen()
    } else {
      this.#tell(this.#silentSince)
    }
    return this.#request.signal
  }

  readonly heard = (): void => {
    this.stop()
    if (this.#silentSince !== undefined) this.agent.setActivity(this.usual)
    this.#silentSince = undefined
    this.#listen()
  }

  stop(): void {
    clearTimeout(this.#timer)
    this.agent.silentRequests.delete(this.#request)
  }

  #listen(): void {
    this.#timer = setTimeout(() => this.#tell(Date.now() - SILENCE_MS), SILENCE_MS)
  }

  #tell(since: number): void {
    this.#silentSince = since
    this.agent.silentRequests.add(this.#request)
    this.agent.setActivity({ kind: 'silent', since })
  }
}
