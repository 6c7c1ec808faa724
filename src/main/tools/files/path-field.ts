import { z } from 'zod'

export const pathField = (what: string): z.ZodString =>
  z.string().min(1).max(4096).describe(`${what}: absolute, or relative to the project root.`)
