// A guest is another agent, such as Claude Code, that works in a draft over the Agent Client Protocol.
import { z } from 'zod'
import { command } from './command'

/** Something that a guest lets the person choose, such as its mode or its model. */
export const guestOptionSchema = z.object({
  id: z.string(),
  name: z.string(),
  /** `mode` and `model` have pickers of their own. */
  category: z.string().optional(),
  value: z.string(),
  values: z.array(z.object({ value: z.string(), name: z.string(), description: z.string().optional() })),
})
export type GuestOption = z.infer<typeof guestOptionSchema>

export interface GuestInfo {
  /** As `--agent` and the settings spell it. */
  name: string
  title: string
  /** The program that Stet starts. */
  command: string
  isInstalled: boolean
  /** Commands for a terminal. Only presets have them. */
  install?: string
  signIn?: string
  /** Where its writes are real. */
  writable: string[]
  /** Those of its latest session, with the values that a new one starts with. */
  options: GuestOption[]
}

/** A conversation's guest. */
export interface GuestSummary {
  name: string
  title: string
  /** The value of each option by its id, as far as the person has chosen or the guest has said. */
  choices: Record<string, string>
  /** In tokens, as the guest counts them. */
  context?: { used: number; size: number }
}

export const guestChoiceSchema = z.object({
  name: z.string().min(1),
  choices: z.record(z.string(), z.string()).default({}),
})
export type GuestChoice = z.output<typeof guestChoiceSchema>

/** Leave to make a call that no rule of Stet's covers. The answers are the guest's own. */
export interface GuestQuestion {
  kind: 'guest-call'
  guest: string
  title: string
  detail: string
  answers: { id: string; label: string; allows: boolean }[]
}

export const guestCommands = {
  /** The presets, then those of the settings. It looks on PATH each time. */
  'guest.list': command<GuestInfo[]>()(z.object({})),
}

/** A guest's options have changed. */
export type GuestEvent = { type: 'guest.changed' }
