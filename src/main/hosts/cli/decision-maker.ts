import type { FileDiff } from '../../../shared/diff'
import type { Answer, QuestionSubject } from '../../../shared/question'

export type Choice = { accepted: true } | { accepted: false; reason?: string }

/** Whoever makes the decisions of `stet run`. */
export interface DecisionMaker {
  trust(asks: string[]): Promise<boolean | undefined>
  edit(loadFiles: () => Promise<FileDiff[]>): Promise<Choice>
  answer(subject: QuestionSubject): Promise<Answer>
}

const NOBODY = 'Nobody could be asked: stet run has no terminal.'

export const nobody: DecisionMaker = {
  trust: () => Promise.resolve(undefined),
  edit: () => Promise.resolve({ accepted: false, reason: NOBODY }),
  answer: () => Promise.resolve({ kind: 'decline', reason: NOBODY }),
}
