import { stripVTControlCharacters } from 'node:util'

/** Without escape sequences, and with only the last state of a line that was redrawn, such as a progress bar. */
export function plainText(output: string): string {
  const lines = stripVTControlCharacters(output).split('\n')
  return lines.map((line) => line.split('\r').findLast(Boolean) ?? '').join('\n')
}

/** A cut can fall inside a surrogate pair, and the API refuses half of one. */
const mendCuts = (text: string): string => text.replace(/\p{Surrogate}/gu, '')

/** Keeps the head and the tail of any amount of output, in bounded memory. */
export class CappedOutput {
  readonly #headLimit: number
  readonly #tailLimit: number
  #head = ''
  #tail = ''
  #length = 0

  constructor({ head, tail } = { head: 10_000, tail: 20_000 }) {
    this.#headLimit = head
    this.#tailLimit = tail
  }

  readonly add = (text: string): void => {
    const room = this.#headLimit - this.#head.length
    this.#length += text.length
    this.#head += text.slice(0, room)
    this.#tail += text.slice(room)
    if (this.#tail.length > 2 * this.#tailLimit) this.#tail = this.#tail.slice(-this.#tailLimit)
  }

  get isCut(): boolean {
    return this.#length > this.#headLimit + this.#tailLimit
  }

  clear(): void {
    this.#head = this.#tail = ''
    this.#length = 0
  }

  /** Gives what was added since the last time, as plain text. */
  take(): string {
    const [head, tail] = [this.#head, this.#tail.slice(-this.#tailLimit)]
    const omitted = this.#length - head.length - tail.length
    this.clear()
    if (omitted === 0) return plainText(head + tail)
    const gap = `[… ${omitted.toLocaleString('en-US')} characters left out …]`
    return mendCuts(`${plainText(head)}\n${gap}\n${plainText(tail)}`)
  }
}

/** A command's output for the agent: the part that is sent, and far more to be looked up. */
export class AgentOutput {
  readonly #sent = new CappedOutput()
  readonly #whole: CappedOutput

  constructor(mostCharacters: number) {
    this.#whole = new CappedOutput({ head: mostCharacters / 2, tail: mostCharacters / 2 })
  }

  readonly add = (text: string): void => {
    this.#sent.add(text)
    this.#whole.add(text)
  }

  /** `whole` is unset when `sent` is all of it. */
  take(): { sent: string; whole?: string } {
    const whole = this.#sent.isCut ? this.#whole.take() : undefined
    this.#whole.clear()
    return { sent: this.#sent.take(), whole }
  }
}
