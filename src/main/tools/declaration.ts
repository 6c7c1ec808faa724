import inputs from '../../../resources/tool-inputs.json'
import type { Declaration, Tool } from './types'

/** A test writes these from the tools' own schemas. So a change to a released input shows, and no start converts them. */
const INPUTS: Record<string, object | undefined> = inputs

export function declarationOf({ name, description }: Tool): Declaration {
  const schema = INPUTS[name]
  if (!schema) throw new Error(`The input of ${name} is missing from tool-inputs.json.`)
  return { name, description, input_schema: { ...schema, type: 'object' } }
}
