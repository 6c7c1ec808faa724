import { z } from 'zod'

export interface FormField {
  key: string
  label: string
  description?: string
  isRequired: boolean
  type: 'text' | 'number' | 'boolean' | 'one' | 'many'
  /** For `one` and `many`. */
  choices?: { value: string; label: string; description?: string }[]
}

export const formValuesSchema = z.record(
  z.string(),
  z.union([z.string().max(100_000), z.number(), z.boolean(), z.array(z.string())]),
)
export type FormValues = z.infer<typeof formValuesSchema>

/** What an agent, Stet's own or a guest, wants to know from the person. */
export interface FormQuestion {
  kind: 'form'
  asker: string
  message: string
  fields: FormField[]
}
