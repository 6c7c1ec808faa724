import { randomUUID } from 'node:crypto'
import type { ToolCallUpdate } from '@agentclientprotocol/sdk'
import type { ToolItem } from '../../shared/conversation'
import type { TranscriptWriter } from '../agent/loop/agent'
import { mapStrings } from '../agent/text'
import type { OriginOf } from '../review/work-folder'
import type { Cause } from '../workspace/types'
import { pathWithin } from '../workspace/paths'
import { exitStatusOf, isFinished, isLookup, isWrite, itemOf, pathsOf, updated, type CallFacts } from './calls'

const UNFINISHED = 'The turn ended before this call did.'

export interface GuestCall {
  /** Of its item. Stet mints it, since a guest's own ids may come again in another turn. */
  readonly id: string
  facts: CallFacts
  /** What Stet knows of it by itself. */
  known: Partial<Pick<ToolItem, 'ranIn' | 'walls' | 'lentWrites'>>
  /** The guest asked for leave, and waits, was let, or was refused in these words. */
  leave?: 'asking' | 'given' | { refusal: string }
  /** Set once a change has been put down to it. */
  origin?: ReturnType<OriginOf>
}

/** The tool calls of one turn of a guest's, and which of them a changed file is put down to. */
export class GuestCalls {
  readonly #byGuestsId = new Map<string, GuestCall>()
  /** Those whose changes may not have been collected yet, oldest first. */
  readonly #unsettled = new Set<GuestCall>()

  constructor(
    private readonly view: TranscriptWriter,
    private readonly projectRoot: string,
    private readonly withProjectPaths: (text: string) => string,
    private readonly turn: Omit<Cause, 'author' | 'label'>,
  ) {}

  has(toolCallId: string): boolean {
    return this.#byGuestsId.has(toolCallId)
  }

  /** Guests report a command that Stop cut short as done or as refused, and only an exit status shows that it ended. */
  isCutShort(update: ToolCallUpdate): boolean {
    const facts = updated(this.#byGuestsId.get(update.toolCallId)?.facts ?? update, update)
    return facts.kind === 'execute' && isFinished(facts) && exitStatusOf(facts) === undefined
  }

  get isAnyRunning(): boolean {
    return [...this.#byGuestsId.values()].some(({ facts }) => !isFinished(facts))
  }

  get isAnyCommandRunning(): boolean {
    return [...this.#byGuestsId.values()].some(
      ({ facts, leave }) =>
        facts.kind === 'execute' && !isFinished(facts) && (leave ? leave === 'given' : facts.status === 'in_progress'),
    )
  }

  /** `hasJustFinished` once for each call. */
  update(update: ToolCallUpdate): { call: GuestCall; hasJustFinished: boolean } {
    const earlier = this.#byGuestsId.get(update.toolCallId)
    const call = earlier ?? { id: randomUUID(), facts: { toolCallId: update.toolCallId }, known: {} }
    const { status } = call.facts
    const wasFinished = isFinished(call.facts)
    call.facts = updated(call.facts, wasFinished ? { ...update, status } : update)
    if (!earlier) {
      this.#byGuestsId.set(update.toolCallId, call)
      this.#unsettled.add(call)
    }
    this.show(call)
    return { call, hasJustFinished: !wasFinished && isFinished(call.facts) }
  }

  /** A call that asks gets a row of its own if a card has taken the place of its first, since a card shows no question. */
  asking(update: ToolCallUpdate): GuestCall {
    const earlier = this.#byGuestsId.get(update.toolCallId)
    if (earlier && (isFinished(earlier.facts) || (earlier.origin && earlier.facts.kind !== 'execute'))) {
      if (!isFinished(earlier.facts)) this.view.put({ ...this.itemOf(earlier), status: 'done' })
      this.#byGuestsId.delete(update.toolCallId)
      return this.asking({ ...updated(earlier.facts, update), status: 'pending' })
    }
    const { call } = this.update({ ...update, status: 'pending' })
    call.leave = 'asking'
    return call
  }

  itemOf({ id, facts, known, leave }: GuestCall): ToolItem {
    const item = itemOf(id, mapStrings(facts, this.withProjectPaths) as CallFacts, this.projectRoot)
    const isRefused = typeof leave === 'object' && facts.status !== 'completed'
    return isRefused ? { ...item, status: 'error', text: leave.refusal, ending: undefined } : { ...item, ...known }
  }

  show(call: GuestCall): void {
    this.view.put(this.itemOf(call))
  }

  /** Its changes have been collected. */
  settle(call: GuestCall): void {
    this.#unsettled.delete(call)
  }

  /** The guest goes on while Stet looks, so this is the likeliest call and no more. */
  readonly originOf: OriginOf = (path) => {
    const suspects = [...this.#unsettled].filter(
      ({ facts, leave }) => !isLookup(facts) && (leave ?? 'given') === 'given',
    )
    const names = ({ facts }: GuestCall): boolean =>
      isWrite(facts) &&
      pathsOf(facts).some((named) =>
        `${pathWithin(this.projectRoot, this.withProjectPaths(named))}/`.startsWith(`${path}/`),
      )
    const writesAnywhere = ({ facts }: GuestCall): boolean =>
      facts.kind === 'execute' || (isFinished(facts) && (!isWrite(facts) || pathsOf(facts).length === 0))
    const call = suspects.find(names) ?? suspects.find(writesAnywhere)
    if (!call) return undefined
    const { name: tool, summary } = this.itemOf(call)
    const author = tool === 'Bash' ? 'command' : 'agent'
    const label = tool === 'Bash' ? (summary.code ?? tool) : `${tool} ${summary.subject}`
    return (call.origin ??= { callId: call.id, tool, cause: { ...this.turn, author, label } })
  }

  /** The guest will say no more of those that still run. */
  closeOpen({ isStopped }: { isStopped: boolean }): void {
    for (const call of this.#byGuestsId.values()) {
      const item = this.itemOf(call)
      if (item.status !== 'running') continue
      const ending = isStopped && item.name === 'Bash' && call.leave !== 'asking' ? 'stopped' : undefined
      this.view.put({ ...item, status: 'error', ending, text: ending ? item.text : UNFINISHED })
    }
  }
}
