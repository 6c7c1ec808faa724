import { randomUUID } from 'node:crypto'
import type { Publish } from '../../shared/contract'
import type { Answer, Question } from '../../shared/question'
import { UserError } from '../support/errors'
import { Listeners } from '../support/listeners'

/** The questions that wait for the person. */
export class Questions {
  /** Tells which conversation's questions changed. */
  readonly changes = new Listeners<string>()
  readonly #open = new Map<
    string,
    { question: Question; close(answer?: Answer): void; isSettled?: () => Promise<boolean> }
  >()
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

  /** To decline is also to decline the very same question from another agent of the conversation. */
  answer(id: string, answer: Answer): void {
    const answered = this.#open.get(id)
    const keyOf = ({ conversation, subject }: Question): string => JSON.stringify([conversation, subject])
    answered?.close(answer)
    if (!answered || answer.kind !== 'decline') return
    for (const { question, close } of [...this.#open.values()])
      if (keyOf(question) === keyOf(answered.question)) close(answer)
  }

  /** Closes those that would not be asked now. Their askers then go by the rules. */
  async closeSettled(): Promise<void> {
    for (const [id, { isSettled }] of [...this.#open])
      if (await isSettled?.()) this.answer(id, { kind: 'allow', scope: 'once' })
  }

  /** The signal takes the question back, and then there is no answer. */
  ask(
    asked: Omit<Question, 'id'>,
    signal: AbortSignal,
    isSettled?: () => Promise<boolean>,
  ): Promise<Answer | undefined> {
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
      this.#open.set(question.id, { question, close, isSettled })
      this.#publish({ type: 'question.asked', question })
      this.changes.emit(question.conversation)
    })
  }
}
