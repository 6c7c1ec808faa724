import type { Publish } from '../../shared/contract'
import type { TerminalColours, TerminalSize, TerminalSnapshot } from '../../shared/terminal'
import { answerColourQueries } from './colour-answers'
import { OutputFlow } from './output-flow'
import { openPty, type Pty } from './pty'
import { Screen } from './screen'
import type { Launch } from './shell-launch'

/** A program on a pty, with the screen that it draws. It outlives any window. */
export interface Session {
  readonly pty: Pty
  readonly screen: Screen
  /** The exit status, once the last output is on the screen and nothing that the program started is left. */
  readonly finished: Promise<number>
  attach(): Promise<TerminalSnapshot>
  acknowledge(offset: number): void
  resize(size: TerminalSize): void
  /** Ends every process in it. The screen stays. */
  end(): Promise<void>
}

export interface SessionOptions {
  id: string
  publish: Publish
  /** Undefined until a window has told them. */
  colours: () => TerminalColours | undefined
}

export async function openSession(
  { id, publish, colours }: SessionOptions,
  { launch, cwd, size }: { launch: Launch; cwd: string; size: TerminalSize },
): Promise<Session> {
  const screen = new Screen(size)
  const { terminal } = screen
  const pty = await openPty(launch, cwd, size)
  const flow = new OutputFlow({
    setPaused: pty.setPaused,
    parse: screen.write,
    send: (data, offset) => publish({ type: 'terminal.output', id, data, offset }),
    detached: () => publish({ type: 'terminal.detached', id }),
  })
  pty.onData(flow.receive)
  // Programs ask the terminal things, such as where the cursor is. Only the core answers, however many windows there are.
  terminal.onData(pty.write)
  answerColourQueries(terminal, colours)
  terminal.onResize((next) => publish({ type: 'terminal.resized', id, size: next }))

  return {
    pty,
    screen,
    finished: pty.exited.then(async (exitCode) => {
      await Promise.all([pty.end(), new Promise<void>((resolve) => screen.write('', resolve))])
      return exitCode
    }),
    attach: () =>
      screen.holdStill(async () => {
        const data = await screen.serialize()
        return { data, offset: flow.attach(), cols: terminal.cols, rows: terminal.rows }
      }),
    acknowledge: (offset) => flow.acknowledge(offset),
    resize(next) {
      screen.resize(next)
      pty.resize(next)
    },
    end: pty.end,
  }
}
