// What the scripted servers for Chat Completions, Responses and Gemini have in common.
import { createHash } from 'node:crypto'

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- A request is whatever the client sent.
export type Json = any

export interface Script {
  thinking?: string
  text?: string
  /** A string as `input` is sent as it is. */
  calls?: { name: string; input: object | string; id?: string }[]
  /** `closed`: the stream ends with no word of why. `dropped`: it loses its socket. `held`: it stays open. */
  end?: 'length' | 'closed' | 'dropped' | 'held'
}

export interface ServedModel {
  id: string
  context: number
  takesImages?: boolean
}

export interface Dialect {
  /** What follows the host in its address. */
  base: string
  keyOf(headers: Json): string | undefined
  /** The model that a request to this path is for, if it asks for a reply. */
  modelOf(path: string, body: Json): string | undefined
  list(models: ServedModel[]): object
  /** Why the service would answer 400. */
  faultOf(body: Json, model: ServedModel): string | undefined
  chunksOf(script: Script, model: ServedModel, inputTokens: number): object[]
  overflow(model: ServedModel, tokens: number): object
  wrongKey: { status: number; body: object }
}

/** Only the model that signed something can tell that it did. */
export const signature = (model: ServedModel, what = '') =>
  `sig-${createHash('sha256').update(`${model.id} ${what}`).digest('base64url')}`

export const jsonOf = (input: object | string) => (typeof input === 'string' ? input : JSON.stringify(input))

export const halves = (text = '') => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)].filter(Boolean)

export function isObjectJson(text: unknown) {
  try {
    return typeof text === 'string' && text.startsWith('{') && Boolean(JSON.parse(text))
  } catch {
    return false
  }
}

export const extraKey = (value: object, known: string) =>
  Object.keys(value).find((key) => !known.split(' ').includes(key))

/** A schema and every schema inside it. */
export function schemasIn(schema: Json): Json[] {
  const { properties = {}, items, anyOf = [], oneOf = [], allOf = [] } = schema ?? {}
  const inner = [...Object.values(properties), items ?? [], anyOf, oneOf, allOf].flat()
  return [schema, ...inner.flatMap(schemasIn)]
}

/** What OpenAI or llama.cpp refuses of a list of functions. */
export function functionsFault(functions: Json[]) {
  if (functions.length > 128) return 'tools: array too long, at most 128'
  if (new Set(functions.map(({ name }) => name)).size < functions.length) return 'tools: names must be unique'
  for (const { name, parameters } of functions) {
    if (!/^[\w-]{1,64}$/.test(name)) return `tools: the name ${name} does not match the pattern`
    if (parameters.type !== 'object' || !parameters.properties) return `${name}: the schema must be an object`
    if (['oneOf', 'anyOf', 'allOf', 'enum', 'not'].some((key) => key in parameters)) return `${name}: top-level choice`
    for (const schema of schemasIn(parameters)) {
      if (typeof schema !== 'object') return `${name}: unrecognized schema ${schema}`
      if (schema.pattern && !/^\^.*\$$/.test(schema.pattern)) return "Pattern must start with '^' and end with '$'"
      if (schema.$ref) return `${name}: error resolving ref`
      if (schema.type === 'array' && !schema.items) return `${name}: array schema missing items`
    }
  }
}
