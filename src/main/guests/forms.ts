import { z } from 'zod'
import type { FormField } from '../../shared/form'

const text = z
  .string()
  .nullish()
  .transform((value) => value ?? undefined)
const plainChoices = z.array(z.string().transform((value) => ({ value, label: value })))
const titledChoices = z.array(
  z
    .object({ const: z.string(), title: z.string(), description: text })
    .transform((choice) => ({ value: choice.const, label: choice.title, description: choice.description })),
)

const inputSchema: z.ZodType<Pick<FormField, 'type' | 'choices'>> = z.union([
  z.object({ oneOf: titledChoices }).transform(({ oneOf }) => ({ type: 'one', choices: oneOf }) as const),
  z.object({ enum: plainChoices }).transform((field) => ({ type: 'one', choices: field.enum }) as const),
  z
    .object({ items: z.object({ anyOf: titledChoices }) })
    .transform(({ items }) => ({ type: 'many', choices: items.anyOf }) as const),
  z
    .object({ items: z.object({ enum: plainChoices }) })
    .transform(({ items }) => ({ type: 'many', choices: items.enum }) as const),
  z.object({ type: z.literal('string') }).transform(() => ({ type: 'text' }) as const),
  z.object({ type: z.enum(['number', 'integer']) }).transform(() => ({ type: 'number' }) as const),
  z.object({ type: z.literal('boolean') }),
])

const formSchema = z.object({
  toolCallId: text,
  requestedSchema: z.object({
    properties: z.record(z.string(), z.looseObject({ title: text, description: text })).default({}),
    required: z.array(z.string()).nullish(),
  }),
})

/** Undefined for a request that is no form, or has a field that Stet cannot draw. */
export function readForm(request: unknown): { toolCallId?: string; fields: FormField[] } | undefined {
  const form = formSchema.safeParse(request).data
  if (!form) return undefined
  const { properties, required } = form.requestedSchema
  const fields: FormField[] = []
  for (const [key, property] of Object.entries(properties)) {
    const input = inputSchema.safeParse(property).data
    if (!input) return undefined
    const { title: label = key, description } = property
    fields.push({ key, label, description, isRequired: required?.includes(key) ?? false, ...input })
  }
  return { toolCallId: form.toolCallId, fields }
}
