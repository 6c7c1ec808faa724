import { z } from 'zod'
import { UserError, type Report } from '../support/errors'
import { renameOwn } from '../support/held-files'
import { readOptional } from '../support/read-optional'
import { writePrivately } from './home'

const FORMAT = 1

const envelopeSchema = z.object({ format: z.number(), value: z.unknown() })

/** A small JSON file that Stet keeps for itself. It is read afresh each time, since other processes share it. */
export interface StateFile<Value> {
  read(): Value
  update(change: (value: Value) => Value): void
}

export function openStateFile<Value>(
  path: string,
  { schema, empty, report }: { schema: z.ZodType<Value>; empty: Value; report: Report },
): StateFile<Value> {
  function read(): Value {
    const bytes = readOptional(path)
    if (!bytes) return empty
    try {
      const { format, value } = envelopeSchema.parse(JSON.parse(bytes.toString()))
      if (format > FORMAT) throw new UserError(`${path} was written by a newer Stet. Update Stet to use it.`)
      return schema.parse(value)
    } catch (error) {
      if (error instanceof UserError) throw error
      const aside = `${path}.damaged-${Date.now()}`
      renameOwn(path, aside)
      report(`read ${path}`, new UserError(`It is damaged, and was set aside as ${aside}.`, { cause: error }))
      return empty
    }
  }
  return { read, update: (change) => writePrivately(path, JSON.stringify({ format: FORMAT, value: change(read()) })) }
}
