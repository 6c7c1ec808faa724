import type { Ending, SandboxSupport, Wall } from '../../shared/draft'
import type { HeldCopy, ProgramPlace } from '../support/program'
import type { ResolvedPath } from '../workspace/paths'
import type { Cause } from '../workspace/types'
import type { Proposal, ProposalOutcome } from './types'

export interface CopyCommand {
  command: string
  /** The card of what it changes is this call's. */
  callId?: string
  cause: Cause
  signal: AbortSignal
  execute(place: ProgramPlace): Promise<{ ending: Ending; output: string }>
}

export interface CopyCommandResult {
  ending: Ending
  /** With the project's own paths in it. */
  output: string
  walls: Wall[]
  lentWrites: string[]
  /** What became of the files that it changed. Unset when there were none. */
  outcome?: ProposalOutcome
  /** Changes that were taken back, each as a path and the reason. */
  refused: string[]
}

/** The errors that a draft has and the project has not. */
export interface DraftErrors {
  /** Those that are known of the draft as it is now. If it has changed, a look for them begins in the background. */
  untold(): { texts: string[]; markTold(): void }
  /** Waits a bounded time for that look, and says whether there are any. Throws on Stop. */
  waitForUntold(signal: AbortSignal): Promise<boolean>
}

/** The call that changed a project path, whose card shows the change. One call is always the same object. */
export type OriginOf = (path: string) => { callId: string; tool: string; cause: Cause } | undefined

/** A draft in which another agent works by itself, with its own tools. */
export interface GuestPlace extends ProgramPlace {
  isContained: boolean
  /** The project path for one that the guest named, if a write there stays in the draft. */
  pathInDraft(named: string): string | undefined
  /** Takes what it has changed so far into the draft. */
  collect(): Promise<void>
  /** What it has written in lent folders so far is not put down to the next command. */
  beforeCommand(): Promise<void>
  /** For a command that it says has ended. `run` goes on the draft's record. */
  afterCommand(
    output: string,
    run?: { command: string; status: number; reportedBy: string },
  ): Promise<Pick<CopyCommandResult, 'walls' | 'lentWrites'>>
  /** Call it once the guest has ended. Gives the changes that were taken back, each with the reason. */
  leave(): Promise<string[]>
}

export interface DraftWorkFolder extends WorkFolder {
  draft: string
  admitGuest(originOf: OriginOf): GuestPlace
}

/** Where one agent works for one turn: on the project, or in a draft. Paths are the project's own in both. */
export interface WorkFolder {
  draft?: string
  errors?: DraftErrors
  resolve(input: string): ResolvedPath
  /** Where on disk a project path is read. */
  locate(path: string): string
  /** The last timeline entry whose changes are in the folder. */
  latestEntry(): number
  propose(proposal: Proposal, signal: AbortSignal): Promise<ProposalOutcome>
  /** The sandbox in which a command that no rule allows runs unasked. Undefined when it has to be asked about. */
  sandbox(): Promise<SandboxSupport['kind'] | undefined>
  /** Runs a command in the draft or, outside one, in a copy of the project. */
  runInCopy(command: CopyCommand): Promise<CopyCommandResult>
  holdCopy(call: { callId: string; cause: Cause; signal: AbortSignal }): Promise<HeldCopy>
  /** The turn is over. */
  leave(): Promise<void>
}
