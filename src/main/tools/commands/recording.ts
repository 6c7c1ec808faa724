import { once } from 'node:events'
import type { Cause, Recording } from '../../workspace/types'
import type { ToolContext } from '../types'

/** The first one waits for the baseline, which can take long enough for the person to press Stop. */
export async function startRecordingUnlessStopped(
  cause: Cause,
  { workspace, signal, report }: ToolContext,
  background?: boolean,
): Promise<Recording | undefined> {
  if (signal.aborted) return undefined
  const beginning = workspace.startRecording(cause, { background })
  const listening = new AbortController()
  const stopped = once(signal, 'abort', { signal: listening.signal }).then(() => undefined)
  const recording = await Promise.race([beginning, stopped]).finally(() => listening.abort())
  if (!recording)
    beginning.then((late) => late.end()).catch((error: unknown) => report('look for changed files', error))
  return recording
}

/** Puts what changed on the call's card. The call has run, so the agent must hear its result even if history fails. */
export async function endRecording(recording: Recording, { progress, report }: ToolContext): Promise<void> {
  const last = await recording.end().catch((error: unknown) => report("record a command's changes", error))
  if (last) progress({ entries: recording.entries().map(({ id }) => id) })
}
