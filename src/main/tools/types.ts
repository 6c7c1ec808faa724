import type { z } from 'zod'
import type { Gate } from '../permissions/gate'
import type { Desk } from '../review/types'
import type { ProjectSettings } from '../settings/types'
import type { Report } from '../support/errors'
import type { Cause, Workspace } from '../workspace/types'
import type { Reads } from './reads/reads'
import type { Reason } from './refusals'

export type { ReadNotice, Reads } from './reads/reads'

export type ResultBlock =
  | { type: 'text'; text: string }
  /** `data` is base64. */
  | { type: 'image'; mediaType: 'image/png' | 'image/jpeg' | 'image/gif' | 'image/webp'; data: string }
  | { type: 'pdf'; data: string }

export interface ToolResult {
  content: string | ResultBlock[]
  isError?: boolean
  /** Why a file tool refused the call. */
  refusal?: Reason['kind']
  /** The person did not accept the write as it was proposed. */
  setback?: 'rejected' | 'altered'
}

export interface ToolCall {
  id: string
  name: string
  input: unknown
}

/** What stays the same for one agent through a turn. */
export interface AgentContext {
  workspace: Workspace
  settings: ProjectSettings
  desk: Desk
  gate: Gate
  reads: Reads
  turn: Omit<Cause, 'author' | 'label'>
  signal: AbortSignal
  report: Report
  /** Told of each project path that a tool reads or writes, so that nearby instructions and skills can be found. */
  touched(path: string): void
}

export interface CallProgress {
  /** More live output. */
  output?: string
  /** The timeline entries that a command made: there are several when something else swept while it ran. */
  entries?: number[]
  /** The terminal tab of a background command. */
  terminal?: string
  /** How a command ended. A number is its exit status. */
  ending?: number | 'timed-out' | 'stopped'
}

export interface ToolContext extends AgentContext {
  callId: string
  progress(update: CallProgress): void
}

export interface Tool<Input = unknown> {
  name: string
  description: string
  input: z.ZodType<Input>
  /** Reads run side by side. Writes and commands run one at a time, in order. */
  kind: 'read' | 'write' | 'command'
  run(input: Input, context: ToolContext): Promise<ToolResult>
}

export interface CallListener {
  progress(callId: string, update: CallProgress): void
  finished(callId: string, result: ToolResult): void
}
