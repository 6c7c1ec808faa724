// A draft is a review of the kind `draft`: its files, choices and decision are in review.ts. This is the rest of it.
import { z } from 'zod'
import { command } from './command'
import { terminalSizeSchema, type TerminalInfo } from './terminal'

/** A number is the exit status. */
export type Ending = number | 'timed-out' | 'stopped'

const wallSchema = z.object({
  kind: z.enum(['host', 'read', 'write']),
  /** A host's name, or an absolute path. */
  target: z.string().min(1).max(4096),
  /** Allowing it would change nothing: it is hidden, or it is the project itself. */
  isFixed: z.literal(true).optional(),
})
/** What stopped a contained command. */
export type Wall = z.infer<typeof wallSchema>

export interface SandboxSupport {
  /**
   * - `overlay`: bubblewrap. The draft is at the project's path, and lent folders are overlaid.
   * - `bind`: an older bubblewrap. Lent folders are cloned where that is cheap, else read-only.
   * - `own-path`: bubblewrap, laid out as on macOS. Only STET_SANDBOX chooses it.
   * - `seatbelt`: macOS. The draft is at its own path, the project is unreadable, and lent folders are cloned.
   * - `none`: nothing is contained, and lent folders are linked, so writes in them are real.
   */
  kind: 'overlay' | 'bind' | 'own-path' | 'seatbelt' | 'none'
  /** Why this system has no better kind, as a sentence. */
  cause?: string
  /** What the person can do about it. */
  cure?: string
}

export interface DraftRun {
  id: number
  command: string
  /** A check runs on what is kept, in a copy of its own. */
  kind: 'command' | 'check'
  /** It is a check, or looks like tests, a linter or a build. */
  isTest: boolean
  /** It exited 0, as it could have after a failed test. */
  isUntold: boolean
  /** ISO 8601. */
  time: string
  status: Ending | 'running'
  /** It saw exactly the files that Apply would leave on disk. */
  current: boolean
  /** Otherwise why not, as a sentence. */
  whyStale?: string
  /** The guest that ran it. The status is that guest's word, and the run is never current. */
  reportedBy?: string
}

export interface DraftStatus {
  /** Oldest first. */
  runs: DraftRun[]
  /** The agent is at work in it, so it cannot be applied, rejected or sent back yet. */
  isWorking: boolean
  /** Lent folders that commands wrote in, such as by an install, a build or a commit. None of that is ever applied. */
  lent: { folder: string; commands: string[] }[]
  /** Ignored files and folders that commands made. They are not applied either. */
  leftovers: string[]
}

const byId = z.object({ id: z.string() })

/** `id` names the draft's review. */
export const draftCommands = {
  'draft.system': command<{ sandbox: SandboxSupport; sizeBytes: number; limitBytes: number }>()(z.object({})),
  /** It looks at the project's files. Ask again on `draft.changed`, a new revision and a timeline entry. */
  'draft.status': command<DraftStatus>()(byId),
  /** So far, for one that is running. */
  'draft.output': command<string>()(byId.extend({ run: z.number().int() })),
  /** Answers when it has ended. */
  'draft.check': command()(byId.extend({ command: z.string().trim().min(1).max(10_000) })),
  'draft.stopChecks': command()(byId),
  /** The draft becomes what is kept, and the agent is sent the comments, rejections and rewordings as a message. */
  'draft.requestChanges': command()(
    byId.extend({ revision: z.number().int(), reason: z.string().max(100_000).optional() }),
  ),
  /** Sends the agent a message that asks it to merge the project's changes into the files that conflict. */
  'draft.handOverConflicts': command()(byId),
  /** A shell in the conversation's draft, which is begun if need be. */
  'draft.openTerminal': command<TerminalInfo>()(
    z.object({ conversation: z.string(), size: terminalSizeSchema.optional() }),
  ),
  /** The ports on which something listens in the draft. Empty where the draft shares the machine's loopback. */
  'draft.ports': command<number[]>()(byId),
  /** An address on this machine that leads to that port, for as long as something runs in the draft. */
  'draft.openPort': command<{ url: string }>()(byId.extend({ port: z.number().int().min(1).max(65535) })),
  /** `once` lasts until the conversation's next turn has ended. */
  'draft.openWall': command()(
    z.object({ conversation: z.string(), wall: wallSchema, scope: z.enum(['once', 'project']) }),
  ),
  /** What has been opened for this project. */
  'draft.openedWalls': command<Wall[]>()(z.object({})),
  'draft.closeWall': command()(z.object({ wall: wallSchema })),
}

export type DraftEvent = { type: 'draft.changed'; id: string }
