// Any JSON Schema, in the part of that language that every API takes. A tool checks its input against its own schema,
// so this one may be looser. What it cannot hold as a keyword it says in the description.
import { isRecord } from './call-input'
import type { ToolSpec } from './model'

type Schema = Record<string, unknown>

const TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null']
/** llama.cpp makes a grammar of a schema, and refuses many patterns and large bounds. Gemini refuses most formats. */
const SAID_IN_WORDS = ['pattern', 'format', 'maxLength', 'maxItems', 'default']
const MOST_DEPTH = 10
/** References that each name the next one twice would otherwise grow without bound. */
const MOST_NODES = 2000

interface Walk {
  root: Schema
  nodesLeft: number
  /** Stands for a value of any kind. */
  anything: Schema
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
const recordOf = (value: unknown): Schema => (isRecord(value) ? value : {})
const branchesOf = ({ anyOf, oneOf }: Schema): unknown[] => [...listOf(anyOf), ...listOf(oneOf)]

function targetOf(reference: string, root: Schema): unknown {
  if (!/^#(\/|$)/.test(reference)) return undefined
  const steps = reference.split('/').slice(1)
  const keys = steps.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'))
  return keys.reduce<unknown>((at, key) => (Array.isArray(at) ? at[Number(key)] : recordOf(at)[key]), root)
}

/** Takes in what `$ref` and `allOf` name. `open` holds the references on the way here, and one to those is left out. */
function flattened(node: unknown, walk: Walk, open: string[]): { schema: Schema; open: string[] } {
  if (walk.nodesLeft-- <= 0) return { schema: {}, open }
  const { $ref, allOf, ...own } = recordOf(node)
  const isFollowed = typeof $ref === 'string' && !open.includes($ref)
  const parts = [
    ...(isFollowed ? [flattened(targetOf($ref, walk.root), walk, [...open, $ref])] : []),
    ...listOf(allOf).map((part) => flattened(part, walk, open)),
  ]
  return {
    schema: [...parts.map(({ schema }) => schema), own].reduce(merged),
    open: [...new Set([...open, ...parts.flatMap((part) => part.open)])],
  }
}

function merged(first: Schema, second: Schema): Schema {
  if (!first.properties && !second.properties) return { ...first, ...second }
  const properties = { ...recordOf(first.properties), ...recordOf(second.properties) }
  return { ...first, ...second, properties, required: [...listOf(first.required), ...listOf(second.required)] }
}

const valuesOf = (schema: Schema): unknown[] => ('const' in schema ? [schema.const] : listOf(schema.enum))
const areStrings = (values: unknown[]): boolean => values.every((value) => typeof value === 'string' && value !== '')

function descriptionOf(schema: Schema): Schema {
  const values = valuesOf(schema)
  const notes = SAID_IN_WORDS.filter((key) => key in schema).map((key) => `${key}: ${JSON.stringify(schema[key])}`)
  if (!areStrings(values)) notes.push(`one of: ${JSON.stringify(values)}`)
  const words = [typeof schema.description === 'string' && schema.description, notes.length && `(${notes.join('; ')})`]
  const description = words.filter(Boolean).join(' ')
  return description ? { description } : {}
}

function typesOf(schema: Schema): string[] {
  const named = TYPES.filter((type) => [schema.type].flat().includes(type))
  if (named.length > 0) return named
  if (schema.properties) return ['object']
  if (schema.items || schema.prefixItems) return ['array']
  return TYPES.filter((type) => valuesOf(schema).some((value) => (value === null ? 'null' : typeof value) === type))
}

type Convert = (node: unknown) => Schema

function objectOf(schema: Schema, convert: Convert): Schema {
  const entries = Object.entries(recordOf(schema.properties)).filter(([, property]) => property !== false)
  const required = entries.map(([name]) => name).filter((name) => listOf(schema.required).includes(name))
  const { additionalProperties: others } = schema
  return {
    properties: Object.fromEntries(entries.map(([name, property]) => [name, convert(property)])),
    ...(required.length > 0 && { required }),
    // To llama.cpp, an object holds only what is named unless it says otherwise.
    ...(others === false
      ? { additionalProperties: false }
      : (others !== undefined || entries.length === 0) && { additionalProperties: convert(others) }),
  }
}

function keywordsFor(type: string, schema: Schema, convert: Convert): Schema {
  if (type === 'object') return objectOf(schema, convert)
  if (type === 'array') {
    const items = [...listOf(schema.prefixItems), schema.items].flat().filter(isRecord)
    return { items: convert(items.length > 1 ? { anyOf: items } : items[0]) }
  }
  if (type === 'string') {
    const values = valuesOf(schema)
    return values.length > 0 && areStrings(values) ? { enum: values } : {}
  }
  const bounds = ['minimum', 'maximum'].filter((key) => Math.abs(Number(schema[key] ?? NaN)) < 2 ** 31)
  return Object.fromEntries(bounds.map((key) => [key, Number(schema[key])]))
}

function converted(node: unknown, walk: Walk, opened: string[], depth: number): Schema {
  const { schema, open } = flattened(node, walk, opened)
  const convert: Convert = (inner) => converted(inner, walk, open, depth + 1)
  const branches = schema.properties ? [] : branchesOf(schema)
  const kinds =
    depth > MOST_DEPTH
      ? []
      : branches.length > 0
        ? branches.map((branch) => convert({ type: schema.type, ...recordOf(branch) }))
        : typesOf(schema).map((type) => ({ type, ...keywordsFor(type, schema, convert) }))
  return { ...(kinds.length > 1 ? { anyOf: kinds } : (kinds[0] ?? walk.anything)), ...descriptionOf(schema) }
}

/** A choice between shapes at the top, which no API takes, becomes one object with the properties of them all. */
export function portableSchema(root: Schema, anything: Schema = {}): ToolSpec['input_schema'] {
  const walk = { root, nodesLeft: MOST_NODES, anything }
  const { schema, open } = flattened(root, walk, ['#'])
  const shapes = branchesOf(schema).map((branch) => flattened(branch, walk, open).schema)
  const choices = new Map<string, unknown[]>()
  for (const [name, property] of shapes.flatMap(({ properties }) => Object.entries(recordOf(properties)))) {
    choices.set(name, [...(choices.get(name) ?? []), property])
  }
  const offered = Object.fromEntries([...choices].map(([name, anyOf]) => [name, { anyOf }]))
  const properties = { ...offered, ...recordOf(schema.properties) }
  const whole = { additionalProperties: Object.keys(properties).length > 0 && undefined, ...schema, properties }
  return { type: 'object', ...objectOf(whole, (node) => converted(node, walk, open, 1)) }
}
