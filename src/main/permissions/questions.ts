import { randomUUID } from 'node:crypto'
import type { Publish } from '../../shared/contract'
import type { Answer, Question } from '../../shared/question'
import { UserError } from '../support/errors'
import { Listeners } from '../support/listeners'

/** The questions that wait for the person. */
export class Questions {
  /** Tells which conversation's questions changed. */
  readonly changes = new Listeners<string>()
  readonly #open = new Map<string, { question: Question; close(answer?: Answer): void }>()
  readonly #publish: Publish

  constructor(publish: Publish) {
    this.#publish = publish
  }

  list(): Question[] {
    return [...this.#open.values()].map(({ question }) => question)
  }

  /** Throws for a question that no longer waits. */
  get(id: string): Question {
    const found = this.#open.get(id)
    if (!found) throw new UserError('That question has been answered, or its turn was stopped.')
    return found.question
  }

  answer(id: string, answer: Answer): void {
    this.#open.get(id)?.close(answer)
  }

  /** The signal takes the question back, and then there is no answer. */
  ask(asked: Omit<Question, 'id'>, signal: AbortSignal): Promise<Answer | undefined> {
    if (signal.aborted) return Promise.resolve(undefined)
    const question = { ...asked, id: randomUUID() }
    return new Promise((resolve) => {
      const withdraw = (): void => close()
      const close = (answer?: Answer): void => {
        signal.removeEventListener('abort', withdraw)
        this.#open.delete(question.id)
        this.#publish({ type: 'question.closed', id: question.id })
        this.changes.emit(question.conversation)
        resolve(answer)
      }
      signal.addEventListener('abort', withdraw)
      this.#open.set(question.id, { question, close })
      this.#publish({ type: 'question.asked', question })
      this.changes.emit(question.conversation)
    })
  }
}
