// Takes what a model sent for a tool's input, where it can mean only one thing.
import type { z } from 'zod'

const WRONG_TYPE = ['invalid_type', 'invalid_value', 'invalid_union']
/** A list that came as text can hold values that came as text too. */
const MOST_ROUNDS = 3

type Holder = Record<PropertyKey, unknown>

const isHolder = (value: unknown): value is Holder => typeof value === 'object' && value !== null
const kindOf = (value: unknown): string => (Array.isArray(value) ? 'array' : value === null ? 'null' : typeof value)

/** Undefined when the text does not spell a value of that kind. */
function valueSpelled(text: string, kind: string): unknown {
  try {
    const value: unknown = JSON.parse(kind === 'boolean' ? text.toLowerCase() : text)
    return kindOf(value) === kind ? value : undefined
  } catch (error) {
    if (error instanceof SyntaxError) return undefined
    throw error
  }
}

/** Changes `input` in place, and tells whether it did. */
function mend(input: unknown, issue: z.core.$ZodIssue): boolean {
  const key = issue.path.at(-1)
  const holder = issue.path.slice(0, -1).reduce((outer, step) => (isHolder(outer) ? outer[step] : undefined), input)
  if (key === undefined || !isHolder(holder)) return false
  const sent = holder[key]
  if (sent === null && !Array.isArray(holder)) return delete holder[key]
  const value =
    typeof sent === 'string' && issue.code === 'invalid_type' ? valueSpelled(sent, issue.expected) : undefined
  if (value !== undefined) holder[key] = value
  return value !== undefined
}

function fieldsDropped(sent: unknown, taken: unknown, prefix = ''): string[] {
  if (!isHolder(sent) || !isHolder(taken)) return []
  return Object.entries(sent).flatMap(([key, value]) =>
    Object.hasOwn(taken, key) ? fieldsDropped(value, taken[key], `${prefix}${key}.`) : `${prefix}${key}`,
  )
}

export interface TakenInput<Input> {
  parsed: z.ZodSafeParseResult<Input>
  /** Also of an input that is not valid: the fields whose type is the schema's. Lengths and ranges are not checked. */
  usable: Partial<Input>
  unknownFields: string[]
}

export function takeInput<Input>(schema: z.ZodType<Input>, sent: unknown): TakenInput<Input> {
  let parsed = schema.safeParse(sent)
  // What was sent stays as it is, since it is in the log.
  const input = parsed.success ? sent : structuredClone(sent)
  for (let round = 0; parsed.error && round < MOST_ROUNDS; round++) {
    if (!parsed.error.issues.map((issue) => mend(input, issue)).includes(true)) break
    parsed = schema.safeParse(input)
  }
  if (parsed.success) return { parsed, usable: parsed.data, unknownFields: fieldsDropped(input, parsed.data) }

  const unusable = new Set(
    parsed.error.issues.filter(({ code }) => WRONG_TYPE.includes(code)).map(({ path }) => path[0]),
  )
  const fields = Object.entries(isHolder(input) ? input : {}).filter(([field]) => !unusable.has(field))
  return { parsed, usable: Object.fromEntries(fields) as Partial<Input>, unknownFields: [] }
}
