import { randomUUID } from 'node:crypto'
import type { CommandTranscript, TerminalInfo, TerminalSize } from '../../shared/terminal'
import type { Report } from '../support/errors'
import type { HeldCopy } from '../support/program'
import type { Recording, Workspace } from '../workspace/types'
import { attributeCommands } from './attribution'
import { AgentOutput } from './capped-output'
import { TimedRecording } from './timed-recording'
import { openSession, type Session, type SessionOptions } from './session'
import { backgroundLaunch, shellLaunch } from './shell-launch'
import { followShellMarks } from './shell-marks'

const DEFAULT_SIZE = { cols: 120, rows: 24 }
const MOST_UNREAD_CHARACTERS = 2_000_000
const TRANSCRIPT_LINES = 200

export interface Tab {
  readonly info: TerminalInfo
  readonly session: Session
  /** Resolves once the program has ended and its changes are on the timeline. */
  readonly finished: Promise<number>
  input(data: string, binary: boolean): Promise<void>
  lastCommand(): CommandTranscript
}

export interface BackgroundTab extends Tab {
  /** What the agent has not read yet. */
  readonly output: AgentOutput
}

/** On the project, what it changes at first is put down to it. */
export type BackgroundPlace = { cwd: string; recording: Recording } | HeldCopy

interface TabOptions extends SessionOptions {
  report: Report
}

const encode = (data: string, binary: boolean): string | Buffer => (binary ? Buffer.from(data, 'latin1') : data)

async function afterRecording(session: Session, timedRecording: TimedRecording): Promise<number> {
  try {
    return await session.finished
  } finally {
    await timedRecording.end()
  }
}

export async function openShellTab(
  options: TabOptions & {
    workspace: Workspace
    shell?: string
    resources: string
    size?: TerminalSize
    place?: HeldCopy
    enterHoldMs?: number
    onChange: () => void
  },
): Promise<Tab> {
  const { id, workspace, report, shell, resources, size = DEFAULT_SIZE, place, onChange } = options
  const nonce = randomUUID()
  const launch = { ...shellLaunch({ shell, resources, nonce }), launch: place?.launch }
  const session = await openSession(options, { launch, cwd: place?.cwd ?? workspace.root, size })
  const info: TerminalInfo = { id, title: launch.title, kind: 'shell', draft: place?.draft }
  const timedRecording = new TimedRecording(report)
  const attribution = attributeCommands({
    workspace,
    timedRecording,
    hasForegroundJob: session.pty.hasForegroundJob,
    expectsMarks: launch.isIntegrated ?? false,
    enterHoldMs: options.enterHoldMs,
    report,
  })

  // What changes in the project is not the work of a shell that runs elsewhere.
  const inProject = place ? undefined : attribution

  const marks = followShellMarks(session.screen, nonce, {
    started(command) {
      inProject?.started(command)
      info.running = command ?? info.title
      onChange()
    },
    continued: () => inProject?.continued(),
    finished() {
      inProject?.finished()
      info.running = undefined
      onChange()
    },
  })

  // Enter can be held for a moment, and later keys must not overtake it.
  let typed: Promise<unknown> = Promise.resolve()
  function input(data: string, binary: boolean): Promise<void> {
    const written = typed.then(async () => {
      await inProject?.beforeInput(data, marks.state())
      marks.noteInput(data)
      session.pty.write(encode(data, binary))
    })
    typed = Promise.allSettled([written])
    return written
  }

  return { info, session, finished: afterRecording(session, timedRecording), input, lastCommand: marks.lastCommand }
}

export async function openBackgroundTab(
  options: TabOptions & { command: string; place: BackgroundPlace },
): Promise<BackgroundTab> {
  const { id, report, command, place } = options
  const copy = 'recording' in place ? undefined : place
  const launch = { ...backgroundLaunch(command), launch: copy?.launch }
  const session = await openSession(options, { launch, cwd: place.cwd, size: DEFAULT_SIZE })
  const timedRecording = new TimedRecording(report)
  if ('recording' in place) timedRecording.adopt(place.recording)
  const { screen, pty } = session
  const info: TerminalInfo = { id, title: command, kind: 'background', draft: copy?.draft }
  const output = new AgentOutput(MOST_UNREAD_CHARACTERS)
  pty.onData(output.add)

  return {
    info,
    session,
    finished: afterRecording(session, timedRecording),
    input: (data, binary) => Promise.resolve(pty.write(encode(data, binary))),
    lastCommand: () => ({
      command,
      output: screen.read(screen.cursorLine - TRANSCRIPT_LINES, screen.lastLine),
      exitCode: info.exitCode,
    }),
    output,
  }
}
