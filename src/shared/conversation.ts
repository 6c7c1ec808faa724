import { z } from 'zod'
import { command } from './command'
import type { Ending, Wall } from './draft'
import { guestChoiceSchema, type GuestSummary } from './guest'
import type { ProviderModels } from './provider'
import { effortSchema, reviewModeSchema, type Effort, type ReviewMode } from './settings-schema'
import { MOST_PROMPT_CHARACTERS } from './text-limits'
import type { CommandRun, EntrySummary, RestorePreview } from './timeline'

const imageSchema = z.object({
  mediaType: z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']),
  /** Base64 of at most 5 MB. */
  data: z.base64().max(5 * 1024 * 1024),
})
export type PromptImage = z.infer<typeof imageSchema>

const imagesSchema = z.array(imageSchema).max(20)

/** `@path` in the text attaches that file; `@"a path"` for one with spaces. */
const promptSchema = z.object({ text: z.string().max(MOST_PROMPT_CHARACTERS), images: imagesSchema.default([]) })
export type Prompt = z.output<typeof promptSchema>

interface ItemBase {
  id: string
  /** The Agent call whose sub-agent made this item. */
  parentId?: string
}

/** A call in a few words, as its tool puts it. */
export interface CallSummary {
  verb: string
  /** The file or folder that the call is about. */
  path?: string
  /** A pattern, a command or a name. */
  code?: string
  aside?: string
  /** What follows the tool's name in plain text, as the model spelled it. */
  subject?: string
  /** The call only looks something up, so its item keeps little of the result. */
  isLookup?: true
  /** The MCP server and its tool, as the tool's name spells them. */
  mcp?: { server: string; tool: string }
}

export interface TodoStep {
  text: string
  status: 'pending' | 'in_progress' | 'completed'
}

/** A plan that was put to the person, as they left it. */
export interface ProposedPlan {
  text: string
  verdict?: 'approved' | 'sent-back'
  comments?: string
  isEdited?: boolean
}

/** Its id is the id of the tool call. */
export interface ToolItem extends ItemBase {
  kind: 'tool'
  name: string
  /** As the model sent it, not validated. Long strings are cut. */
  input: Record<string, unknown>
  summary: CallSummary
  status: 'running' | 'done' | 'error'
  /** The model is still writing the call, so `input` is empty. */
  partial?: true
  /** Live output while it runs, then what the model was told. */
  text: string
  /** The images in an MCP tool's result. */
  images?: PromptImage[]
  plan?: ProposedPlan
  /** The timeline entries that a command made: several when something else swept while it ran. */
  entries?: number[]
  /** In place of `entries` for a background command, whose entries come after its call has ended. */
  run?: CommandRun
  /** The terminal tab of a background command. */
  terminal?: string
  /** How a command ended. A number is its exit status. */
  ending?: Ending
  /** It waits for the calls before it. */
  queued?: true
  /** Where a command ran. `draft`: in the draft, on a system with no sandbox. `guest`: in a guest's sandbox, whose network is open. Unset before it starts. */
  ranIn?: 'sandbox' | 'draft' | 'guest' | 'project'
  /** What stopped a contained command. */
  walls?: Wall[]
  /** The lent folders that it wrote in. Those writes stay private. */
  lentWrites?: string[]
  /** The part of `text` that tells the model of those, and of the files that it changed. */
  effects?: string
}

export type Item =
  | (ItemBase & { kind: 'user'; time: string } & Prompt)
  | (ItemBase & { kind: 'reply'; text: string })
  /** The model's reasoning and its notes between tool calls. */
  | (ItemBase & { kind: 'thinking'; text: string })
  | ToolItem
  /** An agent's list of steps for a turn. */
  | (ItemBase & { kind: 'plan'; steps: TodoStep[] })
  /** A change by another hand. `delivered` once the agent has been told. */
  | (ItemBase & { kind: 'notice'; entry: EntrySummary; delivered: boolean })
  | (ItemBase & { kind: 'compaction'; summary: string })
  /** With `canRetry`, `conversation.retry` takes the turn up again. `cause` says what to mend first. */
  | (ItemBase & {
      kind: 'status'
      tone: 'info' | 'error'
      text: string
      canRetry: boolean
      cause?: 'key' | 'install' | 'sign-in'
    })
  /** Where the person went back. What was abandoned lives on as the conversation `abandoned`. */
  | (ItemBase & { kind: 'branch'; abandoned: string })

export type Activity =
  | { kind: 'idle' }
  | { kind: 'working' }
  | { kind: 'compacting' }
  /** A guest's program is starting. */
  | { kind: 'starting' }
  /** A draft's folder is being made. The numbers count files. */
  | { kind: 'copying'; done: number; total: number }
  /** `at` is in milliseconds since the epoch. */
  | { kind: 'retrying'; at: number; attempt: number; reason: string }
  /** The model has sent nothing since then. `conversation.retry` sends the request again. */
  | { kind: 'silent'; since: number }

export interface Usage {
  inputTokens: number
  outputTokens: number
  cacheReadTokens: number
  cacheWriteTokens: number
  /** The size of the latest request and its reply, against the model's window. */
  contextTokens: number
  contextLimit: number
  /** The service has not said how large the window is. */
  isLimitAssumed?: true
  /** At list prices. `isPartial`: some replies came from a model whose price is not known. */
  cost?: { dollars: number; isPartial: boolean }
}

export interface ConversationSummary {
  id: string
  title: string
  /** ISO 8601. */
  updatedAt: string
  activity: Activity
  /** How many cards and questions wait for the person. */
  waiting: number
  mode: ReviewMode
  /** The agent only reads, until its plan is approved. */
  isPlanning: boolean
  provider: string
  /** Empty until one is chosen. */
  model: string
  effort: Effort | null
  usage: Usage
  /** Set when another agent works in it. Then `model`, `effort` and `usage` mean nothing. */
  guest?: GuestSummary
  /** Sent while the agent works, and not yet delivered. */
  queued: { id: string; text: string }[]
}

const byId = z.object({ id: z.string() })
const atMessage = byId.extend({ item: z.string() })
const configurationSchema = z.object({
  title: z.string().trim().min(1).max(200).optional(),
  mode: reviewModeSchema.optional(),
  isPlanning: z.boolean().optional(),
  /** Without a `model`, another provider brings its own. */
  provider: z.string().min(1).optional(),
  model: z.string().min(1).optional(),
  effort: effortSchema.nullable().optional(),
  /** Null is Stet's own agent. Only the choices can change once an agent has answered. */
  guest: guestChoiceSchema.nullable().optional(),
})
export type Configuration = z.output<typeof configurationSchema>

/** An unsent message is named by its conversation's id or, before there is one, by the project's folder. */
const byUnsentName = z.object({ name: z.string() })

export const conversationCommands = {
  /** Newest first. `query` searches titles and messages. */
  'conversation.list': command<ConversationSummary[]>()(z.object({ query: z.string().optional() })),
  'conversation.create': command<ConversationSummary>()(z.object({})),
  /** Creates a conversation with its first message. A refusal leaves none. */
  'conversation.start': command<ConversationSummary>()(configurationSchema.extend({ prompt: promptSchema })),
  'conversation.open': command<{ summary: ConversationSummary; items: Item[] }>()(byId),
  /** Starts a turn, or queues the prompt while one runs. It answers once the prompt is stored. */
  'conversation.send': command()(byId.extend({ prompt: promptSchema })),
  /** Gives the prompt back, or null when it has already gone out. */
  'conversation.unqueue': command<Prompt | null>()(byId.extend({ queued: z.string() })),
  'conversation.stop': command()(byId),
  'conversation.retry': command()(byId),
  'conversation.compact': command()(byId),
  'conversation.configure': command()(byId.extend(configurationSchema.shape)),
  'conversation.delete': command()(byId),
  'conversation.export': command<{ fileName: string; markdown: string }>()(byId),
  /** What going back to a message would do to the files. Null when it has nothing to undo. */
  'conversation.previewGoBack': command<{ entries: number[]; preview: RestorePreview } | null>()(atMessage),
  /** Going back in the conversation answers with that message's prompt, to edit and send again. */
  'conversation.goBack': command<Prompt | null>()(
    atMessage.extend({
      what: z.enum(['files', 'conversation', 'both']),
      token: z.string().optional(),
      paths: z.array(z.string()).optional(),
      discardsUnstored: z.boolean().optional(),
    }),
  ),
  /** How many files of the conversation's draft going back to a message would change. */
  'conversation.draftFilesSince': command<number>()(atMessage),
  'conversation.models': command<ProviderModels>()(z.object({ provider: z.string() })),
  /** Fuzzy completion for a mention. */
  'conversation.findFiles': command<string[]>()(z.object({ query: z.string() })),
  /** The latest messages of all conversations, newest first. */
  'conversation.recentPrompts': command<string[]>()(z.object({})),
  'conversation.unsentImages': command<PromptImage[]>()(byUnsentName),
  'conversation.setUnsentImages': command()(byUnsentName.extend({ images: imagesSchema })),
}

export type ConversationEvent =
  | { type: 'conversation.changed'; summary: ConversationSummary }
  | { type: 'conversation.deleted'; id: string }
  | { type: 'conversation.unsentImagesChanged'; name: string }
  /** Adds the item, or replaces the one with its id. */
  | { type: 'conversation.item'; id: string; item: Item }
  /** Appends to an item's text. */
  | { type: 'conversation.delta'; id: string; item: string; text: string }
  /** Items were taken back, by a retry or by going back. */
  | { type: 'conversation.removed'; id: string; items: string[] }
