import { randomUUID } from 'node:crypto'
import { statSync } from 'node:fs'
import type { WorkFolder } from '../review/work-folder'
import { runCalls } from '../tools/run-calls'
import type { ToolCall } from '../tools/types'
import type { Agent } from './loop/agent'
import { contentOf } from './loop/calls'
import type { UserBlock } from '../providers/model'
import { reminder } from './text'

const MENTION = /(?<![^\s([])@(?:"([^"\n]+)"|(\S+))/g
/** A line number, and punctuation. */
const AFTER_THE_PATH = /(:\d+([-:]\d+)?)?[.,;:!?)\]'"`]{0,5}$/
const MOST_CANDIDATES = 200
const MOST_MENTIONS = 20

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
  } catch {
    return undefined
  }
}

function mentionsIn(folder: WorkFolder, text: string): Mention[] {
  const found = [...text.matchAll(MENTION)].slice(0, MOST_CANDIDATES).flatMap(([, quoted, bare = '']) => {
    return callFor(folder, quoted ?? bare) ?? callFor(folder, bare.replace(AFTER_THE_PATH, '')) ?? []
  })
  return [...new Map(found.map((call) => [call.path, call])).values()].slice(0, MOST_MENTIONS)
}

export const mentionedPaths = (folder: WorkFolder, text: string): string[] =>
  mentionsIn(folder, text).map(({ path }) => path)

/** Attaches what a prompt mentions through the agent's own tools, so the deny rules hold and the file counts as read. */
export async function attachMentions({ tools, context }: Agent, text: string): Promise<UserBlock[]> {
  const calls = mentionsIn(context.folder, text)
  if (calls.length === 0) return []

  // The prompt is logged even after Stop, and must not go there without its files.
  const unstoppable = { ...context, signal: new AbortController().signal }
  const results = await runCalls(calls, tools, unstoppable, { progress: () => undefined, finished: () => undefined })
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
