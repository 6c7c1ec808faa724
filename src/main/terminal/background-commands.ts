import type { TerminalInfo } from '../../shared/terminal'
import type { AgentOutput } from './capped-output'
import type { BackgroundTab } from './tabs'

const MOST_ENDED = 50

/** What the agent can still ask of a command, once its tab and its screen have gone. */
export interface BackgroundCommand {
  readonly info: TerminalInfo
  /** What the agent has not read yet. */
  readonly output: AgentOutput
  /** Undefined once it has ended. */
  running?: Pick<BackgroundTab, 'session' | 'finished'>
}

/** The commands that agents started in the background: all that run, and the last that ended. */
export class BackgroundCommands {
  readonly #commands = new Map<string, BackgroundCommand & { owner?: string }>()
  readonly #ended: string[] = []

  add({ info, output, session, finished }: BackgroundTab, owner: string | undefined): void {
    const command: BackgroundCommand & { owner?: string } = { info, output, owner, running: { session, finished } }
    this.#commands.set(info.id, command)
    void Promise.allSettled([finished]).then(() => {
      command.running = undefined
      this.#ended.push(info.id)
      for (const id of this.#ended.splice(0, this.#ended.length - MOST_ENDED)) this.#commands.delete(id)
    })
  }

  find(id: string, owner: string | undefined): BackgroundCommand | undefined {
    const command = this.#commands.get(id)
    return command?.owner === owner ? command : undefined
  }
}
