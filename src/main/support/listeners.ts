export type Unsubscribe = () => void

export class Listeners<Value = void> {
  readonly #listeners = new Set<(value: Value) => void>()

  readonly add = (listener: (value: Value) => void): Unsubscribe => {
    this.#listeners.add(listener)
    return () => void this.#listeners.delete(listener)
  }

  readonly emit = (value: Value): void => {
    for (const listener of [...this.#listeners]) listener(value)
  }
}
