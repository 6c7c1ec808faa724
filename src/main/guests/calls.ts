// Reads what a guest says of one of its tool calls. The protocol leaves the raw input and output to each guest.
import type { ToolCallUpdate } from '@agentclientprotocol/sdk'
import { z } from 'zod'
import type { CallSummary, ToolItem } from '../../shared/conversation'
import { cutMiddle, firstLine, mapStrings } from '../agent/text'
import { pathWithin } from '../workspace/paths'
import { commandLineOf } from '../terminal/programs'
import { withMcpName, withTerminalOutput } from './dialects'

const INPUT_CHARACTERS = 4000
const OUTPUT_CHARACTERS = 32_000
const LOOKUP_CHARACTERS = 2000
const TITLE_CHARACTERS = 200

/** The tools of Stet's own that calls of these kinds are shown as. */
const TOOLS: Partial<Record<string, string>> = { read: 'Read', edit: 'Edit', delete: 'Delete', move: 'Move' }

/** All that has been said of the call so far. */
export type CallFacts = ToolCallUpdate

const isEmptyInput = (input: unknown): boolean => z.strictObject({}).safeParse(input).success

const tells = ([key, value]: [string, unknown]): boolean =>
  value !== null && value !== undefined && !(key === 'rawInput' && isEmptyInput(value))

/** An update names only what has changed, though opencode's question comes with an empty input. */
export const updated = (facts: CallFacts, update: ToolCallUpdate): CallFacts =>
  withMcpName({
    ...facts,
    ...Object.fromEntries(Object.entries(withTerminalOutput(update, facts)).filter(tells)),
  })

export const isFinished = ({ status }: CallFacts): boolean => status === 'completed' || status === 'failed'

export const isWrite = ({ kind }: CallFacts): boolean => kind === 'edit' || kind === 'delete' || kind === 'move'

export const isLookup = ({ kind }: CallFacts): boolean => kind === 'read' || kind === 'search'

const commandSchema = z.object({
  command: z.union([
    z.string().regex(/\S/),
    z.tuple([z.string().regex(/(^|\/)(ba|z)?sh$/), z.enum(['-c', '-lc']), z.string()]).transform(([, , line]) => line),
    z.array(z.string()).min(1).transform(commandLineOf),
  ]),
  description: z.string().optional().catch(undefined),
})

/** Unset where the guest gives only a title, which need not be what runs. */
export const commandOf = (facts: CallFacts): z.infer<typeof commandSchema> | undefined =>
  facts.kind === 'execute' || isLookup(facts) ? commandSchema.safeParse(facts.rawInput).data : undefined

export const pathsOf = ({ locations, content }: CallFacts): string[] => [
  ...new Set([
    ...(locations ?? []).map(({ path }) => path),
    ...(content ?? []).flatMap((part) => (part.type === 'diff' ? [part.path] : [])),
  ]),
]

export const titleOf = ({ title, name }: CallFacts): string => firstLine(title || name || 'Tool', TITLE_CHARACTERS)

const outputSchema = z.union([
  z.string(),
  z.object({ formatted_output: z.string() }).transform((raw) => raw.formatted_output),
  z.object({ output: z.string() }).transform((raw) => raw.output),
  z
    .object({ result: z.object({ content: z.array(z.object({ type: z.string(), text: z.string().optional() })) }) })
    .transform(({ result }) => result.content.map(({ type, text }) => text ?? `[${type}]`).join('\n')),
])

/** Guests fence an output for clients that draw it as Markdown. */
const unfenced = (text: string): string => /^(`{3,})\w*\n([^]*?)\n?\1\s*$/.exec(text)?.[2] ?? text

export function textOf({ content, rawOutput }: CallFacts): string {
  const texts = (content ?? []).flatMap((part) => {
    if (part.type !== 'content') return []
    return [part.content.type === 'text' ? unfenced(part.content.text) : `[${part.content.type}]`]
  })
  return texts.length > 0 ? texts.join('\n') : (outputSchema.safeParse(rawOutput).data ?? '')
}

const statusSchema = z.union([
  z.object({ exit_code: z.int() }).transform((raw) => raw.exit_code),
  z.object({ metadata: z.object({ exit: z.int() }) }).transform((raw) => raw.metadata.exit),
  z
    .string()
    .regex(/^Exit code \d+/)
    .transform((raw) => parseInt(raw.slice('Exit code'.length))),
])

/** Where the guest tells it. */
export const exitStatusOf = ({ rawOutput }: CallFacts): number | undefined => statusSchema.safeParse(rawOutput).data

function describe(facts: CallFacts, root: string): Pick<ToolItem, 'name' | 'summary'> {
  const title = titleOf(facts)
  if (facts.kind === 'execute') {
    const { command = title, description } = commandOf(facts) ?? {}
    return { name: 'Bash', summary: { verb: 'Run', code: command, aside: description, subject: command } }
  }
  const lookup: Partial<CallSummary> = isLookup(facts) ? { isLookup: true } : {}
  const [name, [first, ...others]] = [TOOLS[facts.kind ?? ''], pathsOf(facts)]
  if (name === undefined || first === undefined)
    return {
      name: name ?? (facts.kind === 'search' ? 'Grep' : 'Tool'),
      summary: { verb: title, subject: title, ...lookup },
    }
  const path = pathWithin(root, first) || first
  const aside = others.length > 0 ? `and ${others.length} more` : undefined
  return { name, summary: { verb: name, path, aside, subject: path, ...lookup } }
}

/** The call as Stet shows one of its own. `facts` has the project's own paths in it. */
export function itemOf(id: string, facts: CallFacts, root: string): ToolItem {
  const { name, summary } = describe(facts, root)
  const raw = z.record(z.string(), z.unknown()).safeParse(facts.rawInput).data
  const given = name === 'Bash' ? { ...raw, command: summary.code } : { ...raw }
  const shorten = <Value>(value: Value): Value =>
    mapStrings(value, (text) => cutMiddle(text, INPUT_CHARACTERS)) as Value
  const ending = name === 'Bash' && isFinished(facts) ? exitStatusOf(facts) : undefined
  const shown = textOf(facts)
  // Claude Code shows a command's description until there is output, and leaves it there if none comes.
  const text = name === 'Bash' && shown === summary.aside ? '' : shown
  const hasFailed = facts.status === 'failed' || Boolean(ending)
  return {
    ...{ kind: 'tool', id, name, input: shorten(given), summary: shorten(summary), ending },
    status: hasFailed ? 'error' : isFinished(facts) ? 'done' : 'running',
    text: cutMiddle(text, summary.isLookup ? LOOKUP_CHARACTERS : OUTPUT_CHARACTERS),
  }
}
