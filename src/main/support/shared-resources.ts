import pLimit, { type LimitFunction } from 'p-limit'

export interface Held<Value> {
  value: Value
  /** May be called more than once. */
  release(): Promise<void>
}

interface Slot<Value> {
  inOrder: LimitFunction
  holders: number
  value?: Value
}

/** Things that are opened for their first holder and closed after their last, by key. */
export class SharedResources<Value> {
  readonly #slots = new Map<string, Slot<Value>>()

  constructor(private readonly close: (value: Value) => Promise<void>) {}

  /** Undefined unless it is open. */
  peek(key: string): Value | undefined {
    return this.#slots.get(key)?.value
  }

  values(): Value[] {
    return [...this.#slots.values()].flatMap(({ value }) => value ?? [])
  }

  async hold(key: string, open: () => Promise<Value>): Promise<Held<Value>> {
    const slot = this.#slots.get(key) ?? { inOrder: pLimit(1), holders: 0 }
    this.#slots.set(key, slot)
    slot.holders++
    let releasing: Promise<void> | undefined
    const release = (): Promise<void> => (releasing ??= this.#release(key, slot))
    try {
      return { value: await slot.inOrder(async () => (slot.value ??= await open())), release }
    } catch (error) {
      await release()
      throw error
    }
  }

  /** Resolves once what is opening or closing has done so. Without a key, all. */
  async whenSettled(key?: string): Promise<void> {
    const slots = [...this.#slots].filter(([own]) => key === undefined || own === key)
    await Promise.all(slots.map(([, { inOrder }]) => inOrder(() => undefined)))
  }

  #release(key: string, slot: Slot<Value>): Promise<void> {
    slot.holders--
    return slot.inOrder(async () => {
      if (slot.holders > 0) return
      const { value } = slot
      slot.value = undefined
      try {
        if (value) await this.close(value)
      } finally {
        if (slot.holders === 0 && this.#slots.get(key) === slot) this.#slots.delete(key)
      }
    })
  }
}
