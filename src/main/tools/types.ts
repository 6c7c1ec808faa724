import type { z } from 'zod'
import type { CallSummary, ToolItem } from '../../shared/conversation'
import type { CommandPlace, ConversationPermissions } from '../permissions/conversation-permissions'
import type { WorkFolder } from '../review/work-folder'
import type { ProjectSettings } from '../settings/types'
import type { Report } from '../support/errors'
import type { ResolvedPath } from '../workspace/paths'
import type { Cause, Workspace } from '../workspace/types'
import type { SavedOutputs } from './commands/saved-outputs'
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
  /** Why the call was refused. */
  refusal?: Reason['kind']
  /** The person did not accept the write as it was proposed. */
  notAsProposed?: 'rejected' | 'altered'
}

export interface ToolCall {
  id: string
  name: string
  input: unknown
  /** What the model sent as its input was no whole JSON object. */
  isMalformed?: true
}

/** What stays the same for one agent through a turn. */
export interface AgentContext {
  workspace: Workspace
  settings: ProjectSettings
  folder: WorkFolder
  permissions: ConversationPermissions
  reads: Reads
  outputs: SavedOutputs
  turn: Omit<Cause, 'author' | 'label'>
  signal: AbortSignal
  report: Report
  /** Asked at each call, since the person can turn plan mode on and off in mid-turn. */
  isPlanning(): boolean
  /** Told of each project path that a tool reads or writes, so that nearby instructions and skills can be found. */
  touched(path: string): void
}

export interface CallProgress extends Pick<
  ToolItem,
  'ranIn' | 'walls' | 'lentWrites' | 'effects' | 'run' | 'images' | 'plan'
> {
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
  /** The name of the tool, as rules have it. */
  tool: string
  /** Where its command has been allowed to run. */
  commandPlace?: CommandPlace
  progress(update: CallProgress): void
}

/** What a call has to be allowed before it runs. `Key` is the tool's own name for each of its paths. */
export interface Needs<Key extends string = string> {
  /** Files and folders, as the model spelled them. One that it left out is the project's folder. */
  reads?: Record<Key, string | undefined>
  writes?: Record<Key, string | undefined>
  /** The write names the text or the cell that it changes, so it is safe on a file that is not as the model expects. */
  namesWhatItChanges?: boolean
  command?: { command: string; description?: string; onProject?: boolean }
  /** A tool of an MCP server, by its whole name. */
  mcp?: { name: string; input: unknown }
  /** What a rule's pattern names where that is no path or command, as `Skill(name)` does. */
  name?: string
}

/** A path that a call has been allowed to use. */
export interface AllowedPath extends ResolvedPath {
  /** As the model sent it. */
  spelled: string
  /** For messages and rules: `path` inside the project, else the absolute path, with `/`. */
  name: string
  /** Where it is on disk, which in a draft is not `absolute`. */
  location: string
}

export interface Declaration {
  name: string
  description: string
  input_schema: { type: 'object'; [keyword: string]: unknown }
}

/** As much of a tool as it takes to put a call of it in words. */
export interface DescribedTool<Input = unknown> {
  name: string
  input: z.ZodType<Input>
  /** The input may be unfinished or not valid. */
  summarise(input: Partial<Input>, root: string): CallSummary
  /** Finds a tool that Stet learns of only as it runs. */
  relative?(name: string): Tool | undefined
}

export interface Tool<Input = unknown, Key extends string = string> extends DescribedTool<Input> {
  description: string
  /** Reads run side by side. Writes and commands run one at a time, in order. */
  kind: 'read' | 'write' | 'command'
  /** What the model is told of in this tool's place when a log starts, given the tool's own declaration. */
  declare?(own: Declaration): Declaration[]
  /** Also asked of an input that is not valid, since a malformed write holds up later writes to its file. */
  needs(input: Partial<Input>, root: string): Needs<Key>
  /** Throws for what is wrong with the input alone. It comes before any path is looked at, and before any question. */
  checkInput?(input: Input, context: ToolContext): void | Promise<void>
  run(input: Input, context: ToolContext, paths: Record<Key, AllowedPath>): Promise<ToolResult>
}

export interface CallListener {
  started?(callId: string): void
  progress(callId: string, update: CallProgress): void
  finished(callId: string, result: ToolResult): void
}
