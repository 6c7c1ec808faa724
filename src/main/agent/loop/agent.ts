import type { Activity, Item } from '../../../shared/conversation'
import type { Effort } from '../../../shared/settings-schema'
import type { AgentContext, Tool } from '../../tools/types'
import type { InstructionFinder } from '../guidance/instruction-finder'
import type { MessageLog } from '../message-log'
import type { Model, ModelReply, ModelTraits } from '../../providers/model'

/** Where an agent's work is shown. */
export interface TranscriptWriter {
  /** Shows an item and stores it, in place of any with its id. */
  put(item: Item): void
  /** Shows an item that is not final, without storing it. */
  showUnstored(item: Item): void
  /** Adds to the text of an unstored item. */
  extend(id: string, text: string): void
  remove(ids: string[]): void
}

export interface UntoldNotices {
  texts: string[]
  /** What the log is to remember that it has given. */
  keys?: string[]
  markTold(): void
}

/** All that the loop needs for one turn of one agent, be it a conversation's own or a sub-agent. */
export interface Agent {
  context: AgentContext
  tools: Tool[]
  log: MessageLog
  view: TranscriptWriter
  instructions: InstructionFinder
  /** Asked at each request, since the person may change it in mid-turn. */
  choice(): { provider: Pick<Model, 'reply'>; model: ModelTraits; effort: Effort | null }
  systemPrompt(): string
  /** What has happened that the agent has not heard of. `markTold` runs in the transaction that logs them. */
  untoldNotices(): Promise<UntoldNotices>
  /** Asked when the model has answered: whether its work has errors that the next notices will tell it of. */
  hasUntoldErrors?(): Promise<boolean>
  /** Asked after its calls: whether the turn ends here, and what follows is left to the next. */
  isOver?(): boolean
  /** Whether a prompt waits to go into the log. */
  hasPrompts(): boolean
  deliverPrompts(): Promise<void>
  /** The words of the prompt that it works on. A compaction keeps them as they are. */
  task(): string
  /** Told when the model begins to answer. */
  onReplyStart?(): void
  /** Waited for before any tool runs. */
  beforeCalls?(): Promise<void>
  setActivity(activity: Activity): void
  /** Its requests are here while they get no answer. To abort one has it sent again. */
  silentRequests: Set<AbortController>
  /** Told of each request's cost, and of any other change in the size of the log. */
  account(reply?: ModelReply): void
  /** Told of what the person saw of a reply that they stopped. */
  interrupted?(text: string): void
}
