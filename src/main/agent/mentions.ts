import { randomUUID } from 'node:crypto'
import { statSync } from 'node:fs'
import type { WorkFolder } from '../review/work-folder'
import { codeOf, UserError } from '../support/errors'
import { runCalls } from '../tools/run-calls'
import type { ToolCall } from '../tools/types'
import type { Agent } from './loop/agent'
import { contentOf } from './loop/calls'
import { say } from './loop/say'
import type { UserBlock } from '../providers/model'
import { firstLine, reminder } from './text'

const MENTION = /(?<![^\s([])@(?:"([^"\n]+)"|(\S+))/g
/** A line number, and punctuation. */
const AFTER_THE_PATH = /(:\d+([-:]\d+)?)?[.,;:!?)\]'"`]{0,5}$/
/** Unlike a handle or a decorator. */
const LIKE_A_PATH = /^[^()]*(\/|\.\w{1,5}$)/
const MOST_CANDIDATES = 200
const MOST_MENTIONS = 20
const MOST_NAMED = 5

interface Mention extends ToolCall {
  path: string
}

/** Undefined when the word names nothing in the project, as with a handle or a decorator. */
function callFor(folder: WorkFolder, spelled: string): Mention | undefined {
  try {
    const { path, given } = folder.resolve(spelled)
    if (!path) return undefined
    const call = { id: randomUUID(), path: given }
    return statSync(folder.locate(path)).isDirectory()
      ? { ...call, name: 'LS', input: { path: given } }
      : { ...call, name: 'Read', input: { file_path: given } }
  } catch (error) {
    if (error instanceof UserError || codeOf(error) !== undefined) return undefined
    throw error
  }
}

/** `missed` says of each word that looks meant as a mention why it is none. */
function mentionsIn(folder: WorkFolder, text: string): { calls: Mention[]; missed: string[] } {
  const found = new Map<string, Mention>()
  const missed = new Set<string>()
  for (const [, quoted, bare = ''] of [...text.matchAll(MENTION)].slice(0, MOST_CANDIDATES)) {
    const spelled = quoted ?? bare.replace(AFTER_THE_PATH, '')
    const call = callFor(folder, quoted ?? bare) ?? callFor(folder, spelled)
    if (call && (found.size < MOST_MENTIONS || found.has(call.path))) found.set(call.path, call)
    else if (call) missed.add(`${call.path} (a message takes ${MOST_MENTIONS} files)`)
    else if (quoted || LIKE_A_PATH.test(spelled)) missed.add(`${firstLine(spelled)} (not in the project)`)
  }
  return { calls: [...found.values()], missed: [...missed] }
}

export const mentionedPaths = (folder: WorkFolder, text: string): string[] =>
  mentionsIn(folder, text).calls.map(({ path }) => path)

function sayNotAttached({ view }: Agent, missed: string[]): void {
  if (missed.length === 0) return
  const more = missed.length > MOST_NAMED ? `, and ${missed.length - MOST_NAMED} more` : ''
  say(view, `Not attached: ${missed.slice(0, MOST_NAMED).join(', ')}${more}.`)
}

/** Attaches what a prompt mentions through the agent's own tools, so the deny rules hold and the file counts as read. */
export async function attachMentions(agent: Agent, text: string): Promise<UserBlock[]> {
  const { tools, context } = agent
  const { calls, missed } = mentionsIn(context.folder, text)

  // The prompt is logged even after Stop, and must not go there without its files.
  const unstoppable = { ...context, signal: new AbortController().signal }
  const unheard = { progress: () => undefined, finished: () => undefined }
  const results = calls.length > 0 ? await runCalls(calls, tools, unstoppable, unheard) : []
  const refused = calls.flatMap(({ path }, index) => {
    const { isError, refusal = 'unreadable' } = results[index] ?? {}
    return isError ? `${path} (${refusal.replaceAll('-', ' ')})` : []
  })
  sayNotAttached(agent, [...refused, ...missed])
  return calls.flatMap(({ path, name }, index) => {
    const result = results[index]
    if (!result) return []
    const heading = result.isError
      ? `The person mentioned ${path}, which could not be attached:`
      : `The person attached ${path}. ${name} gave:`
    const blocks = contentOf(result)
    const words = blocks.flatMap((block) => (block.type === 'text' ? [block.text] : []))
    return [reminder([heading, ...words].join('\n')), ...blocks.filter((block) => block.type !== 'text')]
  })
}
