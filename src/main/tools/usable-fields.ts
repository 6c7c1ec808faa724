import type { z } from 'zod'

const WRONG_TYPE = ['invalid_type', 'invalid_value', 'invalid_union']

/** What the model sent, without the fields whose type is not the schema's. Lengths and ranges are not checked. */
export function usableFields<Input>(schema: z.ZodType<Input>, sent: unknown): Partial<Input> {
  const issues = schema.safeParse(sent).error?.issues ?? []
  const unusable = new Set(issues.filter(({ code }) => WRONG_TYPE.includes(code)).map(({ path }) => path[0]))
  const fields: [string, unknown][] = typeof sent === 'object' && sent !== null ? Object.entries(sent) : []
  return Object.fromEntries(fields.filter(([field]) => !unusable.has(field))) as Partial<Input>
}
