// What a guest lets the person choose. Newer guests list it all as options, and older ones have only modes.
import { z } from 'zod'
import type { GuestOption } from '../../shared/guest'

/** The id of the option that stands for the modes of a guest that lists none as an option. */
export const MODES = 'stet:modes'

const optionalText = z
  .string()
  .nullish()
  .transform((text) => text ?? undefined)
const valueSchema = z.object({ value: z.string(), name: z.string(), description: optionalText })
const groupSchema = z.object({ options: z.array(valueSchema) }).transform(({ options }) => options)

const selectSchema = z
  .object({
    ...{ id: z.string(), name: z.string(), category: optionalText, currentValue: z.string() },
    options: z.array(z.union([valueSchema, groupSchema])),
  })
  .transform(({ currentValue, options, ...rest }): GuestOption => ({
    ...rest,
    value: currentValue,
    values: options.flat(),
  }))

/** An option of a kind that Stet does not know is left out. */
export const configOptionsSchema = z
  .array(z.unknown())
  .transform((options) => options.flatMap((option) => selectSchema.safeParse(option).data ?? []))

const modesSchema = z
  .object({
    currentModeId: z.string(),
    availableModes: z.array(z.object({ id: z.string(), name: z.string(), description: optionalText })),
  })
  .transform(({ currentModeId, availableModes }): GuestOption => {
    const values = availableModes.map(({ id, ...rest }) => ({ value: id, ...rest }))
    return { id: MODES, name: 'Mode', category: 'mode', value: currentModeId, values }
  })

export const isMode = ({ category }: GuestOption): boolean => category === 'mode'

/** `listed` takes the place of all but the modes of an older guest. */
export const withListed = (options: GuestOption[], listed: GuestOption[]): GuestOption[] =>
  listed.some(isMode) ? listed : [...options.filter(({ id }) => id === MODES), ...listed]

export const withMode = (options: GuestOption[], value: string): GuestOption[] =>
  options.map((option) => (isMode(option) ? { ...option, value } : option))

/** Reads the answer that opens a session. */
export const openedSchema = z
  .object({
    sessionId: z.string().min(1).optional(),
    modes: modesSchema.optional().catch(undefined),
    configOptions: configOptionsSchema.catch([]),
  })
  .nullable()
  .transform((opened) => ({
    id: opened?.sessionId,
    options: withListed(opened?.modes ? [opened.modes] : [], opened?.configOptions ?? []),
  }))
