import { setTimeout as delay } from 'node:timers/promises'
import type { Report } from '../support/errors'
import type { Recording, Workspace } from '../workspace/types'
import type { TimedRecording } from './timed-recording'
import type { MarkListener, ShellMarks } from './shell-marks'

const UNNAMED = 'Terminal'
const LONGEST_LABEL = 2000
/** The longest that Enter waits for earlier changes to be recorded. */
const ENTER_HOLD_MS = 150
/** How long a command is recorded after it starts, or after the last key typed into it. */
const ATTENDED_MS = 60_000
/** An integrated shell that shows no marks for this long has none, like a bash that is too old. */
const FIRST_PROMPT_MS = 5000
/** A shell without marks counts as done when it is found at its prompt after this long. */
const UNMARKED_MS = 700

export interface Attribution extends MarkListener {
  /** Resolves when the input may go to the shell. */
  beforeInput(data: string, state: ReturnType<ShellMarks['state']>): Promise<void>
}

/**
 * Puts the changes of the person's commands on the timeline under their command lines.
 *
 * A shell announces a command only as it starts it, too late for a sweep to tell its changes from earlier ones.
 * So the sweep runs before the shell gets the Enter key, and the command then gets all that is not yet recorded.
 */
export function attributeCommands(options: {
  workspace: Workspace
  timedRecording: TimedRecording
  hasForegroundJob: () => boolean
  expectsMarks: boolean
  enterHoldMs?: number
  report: Report
}): Attribution {
  const { workspace, timedRecording, hasForegroundJob, expectsMarks, enterHoldMs = ENTER_HOLD_MS, report } = options
  const unmarkedFrom = Date.now() + (expectsMarks ? FIRST_PROMPT_MS : 0)
  let label = UNNAMED
  let attendedUntil = 0
  const openRecording = (): Recording => workspace.recordRunningCommand({ author: 'terminal', label })

  async function recordEarlierChanges(): Promise<void> {
    const swept = timedRecording
      .end()
      .then(() => workspace.sweep())
      .catch((error: unknown) => report('look for changed files', error))
    await Promise.race([swept, delay(enterHoldMs, undefined, { ref: false })])
  }

  return {
    started(command = UNNAMED) {
      // A startup file that was loaded again may have removed the mark that ends a command.
      void timedRecording.end()
      label = command.slice(0, LONGEST_LABEL)
      timedRecording.keepOpen(openRecording, ATTENDED_MS)
    },
    continued: () => timedRecording.keepOpen(openRecording, ATTENDED_MS),
    finished: () => void timedRecording.end(),
    async beforeInput(data, state) {
      if (state === 'running') return timedRecording.keepOpen(openRecording, ATTENDED_MS)
      attendedUntil = Date.now() + ATTENDED_MS
      if (!/[\r\n]/.test(data)) return
      if (state === 'prompt' || !hasForegroundJob()) await recordEarlierChanges()
      if (state === 'unknown' && Date.now() >= unmarkedFrom)
        timedRecording.keepOpen(openRecording, UNMARKED_MS, () => Date.now() < attendedUntil && hasForegroundJob())
    },
  }
}
