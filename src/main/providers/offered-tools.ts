import { hashSync } from '../support/hash'
import { isRecord } from './call-input'
import type { ToolSpec, ToolUseBlock } from './model'

type Call = Pick<ToolUseBlock, 'name' | 'input'>

const TOOL_NAME = /^[A-Za-z_][\w-]{0,63}$/
const PROPERTY_NAME = /^[\w.-]{1,64}$/

/** The same name always gives the same, so that no request rewrites an earlier one. */
const fitted = (name: string, allowed: RegExp): string =>
  allowed.test(name)
    ? name
    : `${name
        .replace(/[^\w-]/g, '_')
        .replace(/^(?![A-Za-z_])/, '_')
        .slice(0, 55)}_${hashSync(name).slice(0, 8)}`

const toolName = (name: string): string => fitted(name, TOOL_NAME)
const propertyName = (name: string): string => fitted(name, PROPERTY_NAME)

const withKeys = (value: unknown, rename: (key: string) => string): unknown =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).map(([key, inner]) => [rename(key), inner])) : value

/** The tools under names that every API takes, and the way from those names back to Stet's. */
export class OfferedTools {
  readonly specs: ToolSpec[]
  readonly #bySentName: Map<string, { name: string; properties: string[] }>

  constructor(tools: ToolSpec[]) {
    this.specs = tools.map(({ name, description, input_schema: schema }) => ({
      name: toolName(name),
      description,
      input_schema: {
        ...schema,
        ...(isRecord(schema.properties) && { properties: withKeys(schema.properties, propertyName) }),
        ...(Array.isArray(schema.required) && { required: schema.required.map(String).map(propertyName) }),
      },
    }))
    this.#bySentName = new Map(
      tools.map(({ name, input_schema: { properties } }) => [
        toolName(name),
        { name, properties: Object.keys(properties ?? {}) },
      ]),
    )
  }

  /** A stored call, as the model made it. */
  sent({ name, input }: Call): Call {
    const { properties = [] } = this.#bySentName.get(toolName(name)) ?? {}
    return {
      name: toolName(name),
      input: withKeys(input, (key) => (properties.includes(key) ? propertyName(key) : key)),
    }
  }

  /** A model's call, as its tool knows it. */
  received(call: Call): Call {
    const { name = call.name, properties = [] } = this.#bySentName.get(call.name) ?? {}
    return { name, input: withKeys(call.input, (key) => properties.find((own) => propertyName(own) === key) ?? key) }
  }
}
