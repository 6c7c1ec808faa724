import type { z } from 'zod'
import { appCommands, type AppEvent } from './app'
import type { OutputOf } from './command'
import { conversationCommands, type ConversationEvent } from './conversation'
import { draftCommands, type DraftEvent } from './draft'
import { guestCommands, type GuestEvent } from './guest'
import { mcpCommands, type McpEvent } from './mcp'
import { providerCommands } from './provider'
import { questionCommands, type QuestionEvent } from './question'
import { reviewCommands, type ReviewEvent } from './review'
import { settingsCommands, type SettingsEvent } from './settings'
import { slashCommands } from './slash'
import { terminalCommands, type TerminalEvent } from './terminal'
import { timelineCommands, type TimelineEvent } from './timeline'

/** Everything that a renderer can ask of the core. Inputs, answers and events are plain JSON. */
export const commands = {
  ...appCommands,
  ...settingsCommands,
  ...providerCommands,
  ...mcpCommands,
  ...slashCommands,
  ...conversationCommands,
  ...reviewCommands,
  ...draftCommands,
  ...guestCommands,
  ...questionCommands,
  ...timelineCommands,
  ...terminalCommands,
}

export type CommandName = keyof typeof commands
export type CommandInput<Name extends CommandName> = z.input<(typeof commands)[Name]['input']>
export type CommandOutput<Name extends CommandName> = OutputOf<(typeof commands)[Name]>

export type CoreEvent =
  | AppEvent
  | SettingsEvent
  | McpEvent
  | ConversationEvent
  | ReviewEvent
  | DraftEvent
  | GuestEvent
  | QuestionEvent
  | TimelineEvent
  | TerminalEvent

export type EventOf<Type extends CoreEvent['type']> = Extract<CoreEvent, { type: Type }>
export type Publish = (event: CoreEvent) => void

export type Reply = { ok: true; value: unknown } | { ok: false; message: string }

/** How a renderer reaches the core, over IPC or a WebSocket. */
export interface Bridge {
  /** With `project`, the folder that the window shows, it is refused if another is open by then. */
  call(name: string, input: unknown, project?: string | null): Promise<Reply>
  subscribe(listener: (event: CoreEvent) => void): () => void
}

/** What the two ends of the WebSocket offer each other. */
export type SocketServer = Pick<Bridge, 'call'>
export type SocketClient = { emit: Publish }
