import type { CoreEvent } from '../../../shared/contract'
import type { Item, TodoStep, ToolItem, Usage } from '../../../shared/conversation'
import { printable } from './printable'

export interface TurnResult {
  conversation: string
  outcome: 'done' | 'stopped' | 'failed'
  error?: string
  usage?: Usage
  /** The draft that the turn worked in. */
  draft?: string
}

export interface RunOutput {
  start(conversation: string): void
  follow(event: CoreEvent): void
  finish(result: TurnResult): void
}

/** A turn as a sequence of whole things. The window's events are private; this is what is printed from them. */
interface TurnListener {
  /** A piece of a reply that a retry may yet take back. */
  streamed(text: string): void
  replied(text: string): void
  called(item: ToolItem): void
  planned(steps: TodoStep[]): void
  noted(text: string): void
}

function followTurn(listener: TurnListener): { follow: RunOutput['follow']; flush: () => void } {
  const told = new Set<string>()
  let reply: { id: string; text: string } | undefined
  let retry = 0
  let silentSince = 0

  function flush(): void {
    if (!reply) return
    told.add(reply.id)
    if (reply.text) listener.replied(reply.text)
    reply = undefined
  }

  function extend(id: string, text: string): void {
    if (reply?.id !== id || !text) return
    reply.text += text
    listener.streamed(text)
  }

  function see(item: Item): void {
    if (told.has(item.id)) return
    if (item.kind === 'reply' && !item.parentId) {
      if (reply?.id !== item.id) flush()
      reply ??= { id: item.id, text: '' }
      extend(item.id, item.text.slice(reply.text.length))
    } else if (item.kind === 'tool') {
      if (item.plan) see({ kind: 'reply', id: `plan of ${item.id}`, text: item.plan.text })
      flush()
      if (item.status === 'running') return
      told.add(item.id)
      listener.called(item)
    } else if (item.kind === 'plan') {
      flush()
      listener.planned(item.steps)
    } else if (item.kind === 'compaction' || (item.kind === 'status' && item.tone === 'info')) {
      flush()
      told.add(item.id)
      listener.noted(item.kind === 'status' ? item.text : 'The conversation was compacted.')
    }
  }

  function follow(event: CoreEvent): void {
    if (event.type === 'conversation.item') see(event.item)
    if (event.type === 'conversation.delta') extend(event.item, event.text)
    if (event.type === 'conversation.removed' && reply && event.items.includes(reply.id)) reply = undefined
    if (event.type === 'conversation.changed') {
      const { activity, guest } = event.summary
      if (activity.kind === 'silent' && activity.since !== silentSince) {
        silentSince = activity.since
        listener.noted(
          `${guest?.title ?? 'The model'} has sent nothing for ${Math.round((Date.now() - silentSince) / 1000)} s. Still waiting.`,
        )
      }
      if (activity.kind !== 'retrying' || activity.at === retry) return
      retry = activity.at
      listener.noted(`${activity.reason} Trying again in ${Math.max(0, Math.round((retry - Date.now()) / 1000))} s.`)
    }
  }

  return { follow, flush }
}

/** One event a line. Programs rely on these fields: add to them, never change them. */
export function jsonOutput(): RunOutput {
  const print = (event: object): void => void process.stdout.write(`${JSON.stringify(event)}\n`)
  let lastReply = ''
  const { follow, flush } = followTurn({
    streamed: () => undefined,
    replied: (text) => print({ type: 'text', text: (lastReply = text) }),
    called: ({ id, name, input, status, text, parentId }) =>
      print({ type: 'tool', id, name, input, isError: status === 'error', output: text, parentId }),
    planned: (steps) => print({ type: 'plan', steps }),
    noted: (text) => print({ type: 'note', text }),
  })
  return {
    start: (conversation) => print({ type: 'start', conversation }),
    follow,
    finish({ conversation, outcome, error, usage, draft }) {
      flush()
      const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, cost } = usage ?? {}
      const tokens = { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens }
      print({ type: 'result', conversation, outcome, text: lastReply, error, usage: tokens, cost, draft })
    },
  }
}

const STEP_MARKS = { pending: '[ ]', in_progress: '[>]', completed: '[x]' }

const firstLine = (text: string): string => text.trim().split('\n', 1)[0] ?? ''

/** The replies go to standard output, and all else to standard error. */
export function textOutput(): RunOutput {
  let isMidLine = false
  function endLine(): void {
    if (isMidLine) process.stdout.write('\n')
    isMidLine = false
  }
  function remark(text: string): void {
    endLine()
    process.stderr.write(`${printable(text)}\n`)
  }
  const { follow, flush } = followTurn({
    streamed(text) {
      process.stdout.write(printable(text))
      isMidLine = !text.endsWith('\n')
    },
    replied: endLine,
    called({ name, summary: { subject = '' }, status, text, parentId }) {
      const failure = status === 'error' ? `: ${firstLine(text)}` : ''
      remark(`${parentId ? '  ' : ''}${failure ? '✗' : '✓'} ${name} ${firstLine(subject)}${failure}`)
    },
    planned: (steps) => remark(steps.map(({ text, status }) => `${STEP_MARKS[status]} ${text}`).join('\n')),
    noted: remark,
  })
  return {
    start: () => undefined,
    follow,
    finish({ outcome, error }) {
      flush()
      if (outcome !== 'done') remark(`stet: ${error ?? 'Stopped. Go on with stet run --continue.'}`)
    },
  }
}
