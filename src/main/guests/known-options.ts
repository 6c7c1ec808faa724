import { join } from 'node:path'
import { z } from 'zod'
import { guestOptionSchema, type GuestOption } from '../../shared/guest'
import { openStateFile, type StateFile } from '../settings/state-file'
import type { Report } from '../support/errors'

const schema = z.array(z.object({ guest: z.string(), options: z.array(guestOptionSchema) }))

/** What each guest last offered, so that the person can choose before it has started. */
export class KnownOptions {
  readonly #file: StateFile<z.infer<typeof schema>>

  constructor(home: string, report: Report) {
    this.#file = openStateFile(join(home, 'agent-options.json'), { schema, empty: [], report })
  }

  of(guest: string): GuestOption[] {
    return this.#file.read().find((known) => known.guest === guest)?.options ?? []
  }

  /** Only `areDefaults` changes the values that a new conversation shows. Says whether anything changed. */
  remember(guest: string, offered: GuestOption[], { areDefaults }: { areDefaults: boolean }): boolean {
    const before = this.of(guest)
    const defaults = new Map(areDefaults ? [] : before.map(({ id, value }) => [id, value]))
    const options = schema.element.shape.options.parse(
      offered.map((option) => ({ ...option, value: defaults.get(option.id) ?? option.value })),
    )
    if (JSON.stringify(options) === JSON.stringify(before)) return false
    this.#file.update((all) => [...all.filter((known) => known.guest !== guest), { guest, options }])
    return true
  }
}
