import { DEMO_PROMPTS } from '../../../shared/app'
import { draftScript, isDraftStep, type DraftStep } from './draft-script'
import { editScript, type EditStep } from './edit-script'
import type { Line, Result } from './steps'

/** What the scripted agent knows when it is its turn to speak. */
export interface Situation {
  /** `config.py` as it is on disk, or undefined when it is gone. */
  config: string | undefined
  /** What the person has said, oldest first. */
  said: string[]
  /** The results of the steps taken so far, oldest first. */
  results: Result<DraftStep | EditStep>[]
  /** The last of them has just come back. Otherwise the person has spoken. */
  isResult: boolean
}

const FAILING_TESTS = /\btests?\b/i
const TIMEOUT = /\b(timeout|retries)\b/i

/** The next line depends only on what has happened, so any rejection, stop or rewind leaves a way on. */
export function nextLine({ config, said, results, isResult }: Situation): Line<DraftStep | EditStep> {
  const topic = said.findLast((text) => FAILING_TESTS.test(text) || TIMEOUT.test(text)) ?? DEMO_PROMPTS.edit
  const last = results.at(-1)
  if (isResult && last ? isDraftStep(last.step) : FAILING_TESTS.test(topic)) {
    const own = results.filter((result): result is Result<DraftStep> => isDraftStep(result.step))
    return draftScript(own, isResult)
  }
  const own = results.filter((result): result is Result<EditStep> => !isDraftStep(result.step))
  return editScript({ config, taken: own.map(({ step }) => step), finished: isResult ? own.at(-1) : undefined })
}
