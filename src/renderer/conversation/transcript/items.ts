import type { ConversationEvent, Item } from '../../../shared/conversation'

export type ItemEvent = Extract<
  ConversationEvent,
  { type: 'conversation.item' | 'conversation.delta' | 'conversation.removed' }
>

/** Items that no event touches keep their identity, so their rows are not drawn again. */
export function applyEvents(items: Item[], events: ItemEvent[]): Item[] {
  const byId = new Map(items.map((item) => [item.id, item]))
  for (const event of events) {
    if (event.type === 'conversation.item') byId.set(event.item.id, event.item)
    else if (event.type === 'conversation.removed') event.items.forEach((id) => byId.delete(id))
    else {
      const item = byId.get(event.item)
      if (item && 'text' in item) byId.set(item.id, { ...item, text: item.text + event.text })
    }
  }
  return [...byId.values()]
}

export interface Row {
  item: Item
  /** How many sub-agents deep it is. */
  depth: number
}

function isUnshown(item: Item): boolean {
  // Its list is an item of its own.
  if (item.kind === 'tool') return item.name === 'TodoWrite' && item.status !== 'error'
  return (item.kind === 'reply' || item.kind === 'thinking') && !/\S/.test(item.text)
}

/** Notices stand above a call that still runs or waits in the last turn, so that they push no card out of view. */
function withOpenCallsLast(items: Item[], waitingCalls: ReadonlySet<string>): Item[] {
  const lastMessage = items.findLastIndex(({ kind, parentId }) => kind === 'user' && parentId === undefined)
  const open = items.findIndex(
    (item, index) =>
      item.kind === 'tool' && (item.status === 'running' || (index > lastMessage && waitingCalls.has(item.id))),
  )
  if (open < 0) return items
  const since = items.slice(open)
  const isNotice = ({ kind }: Item): boolean => kind === 'notice'
  return [...items.slice(0, open), ...since.filter(isNotice), ...since.filter((item) => !isNotice(item))]
}

/** In reading order: a sub-agent's items follow its call, however they were interleaved, unless that is folded. */
export function rowsOf(
  items: Item[],
  isFolded: (id: string) => boolean,
  waitingCalls: ReadonlySet<string> = new Set(),
): Row[] {
  const children = new Map<string | undefined, Item[]>()
  for (const item of withOpenCallsLast(items, waitingCalls)) {
    if (isUnshown(item)) continue
    const siblings = children.get(item.parentId) ?? []
    children.set(item.parentId, siblings)
    siblings.push(item)
  }

  const under = (parent: string | undefined, depth: number): Row[] =>
    (children.get(parent) ?? []).flatMap((item) => [
      { item, depth },
      ...(children.has(item.id) && !isFolded(item.id) ? under(item.id, depth + 1) : []),
    ])
  return under(undefined, 0)
}

/** The step of the latest turn's to-do list that the agent is at. */
export function presentStepOf(items: Item[]): string | undefined {
  const latest = items.findLast(({ kind, parentId }) => (kind === 'plan' || kind === 'user') && parentId === undefined)
  return latest?.kind === 'plan' ? latest.steps.find(({ status }) => status === 'in_progress')?.text : undefined
}
