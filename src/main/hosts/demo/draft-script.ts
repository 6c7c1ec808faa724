// The demo of a draft: tests fail, two edits, tests pass, one review. Its tests need nothing but bash.
import { DEMO_PROMPTS } from '../../../shared/app'
import type { Line, Result } from './steps'

const STEPS = ['test', 'read-units', 'edit-units', 'read-report', 'edit-report'] as const
export type DraftStep = (typeof STEPS)[number]
export const isDraftStep = (step: string): step is DraftStep => STEPS.some((own) => own === step)

const FIXES = [
  {
    name: 'units',
    failure: 'FAIL  to_fahrenheit',
    reading: '100 °C should be 212 °F. I will look at the conversion.',
    editing: 'The digits of 32 are swapped.',
    from: '9 / 5 + 23',
    to: '9 / 5 + 32',
  },
  {
    name: 'report',
    failure: 'FAIL  describe_wind',
    reading: 'A wind of 70 km/h is called breezy.',
    editing: 'The weaker wind is tested first, so a gale is never reached.',
    from: 'if ((kmh >= 20)); then\n    echo "breezy"\n  elif ((kmh >= 62)); then\n    echo "gale"',
    to: 'if ((kmh >= 62)); then\n    echo "gale"\n  elif ((kmh >= 20)); then\n    echo "breezy"',
  },
] as const

const REVIEW_IT = `All five tests pass. In a draft, your project stays untouched until you apply it.

Choose **Review draft** below. Reject a hunk there, and the test result goes stale, since it no longer speaks for what would be written. **Check** runs the tests on what you kept.`

const WHAT_NEXT = `The tests pass, and my script has no other edit for them. To see a single edit wait for you, choose **Review each** under the message box and send **${DEMO_PROMPTS.edit}**`

const runTests = (text: string): Line<DraftStep> => ({
  text,
  call: { step: 'test', name: 'Bash', input: { command: 'bash test.sh', description: 'Run the tests' } },
})

export function draftScript(results: Result<DraftStep>[], isResult: boolean): Line<DraftStep> {
  const last = results.at(-1)
  if (!last || !isResult) return runTests(last ? 'I will see where the tests stand.' : 'First I will run the tests.')

  const testsAt = results.findLastIndex(({ step }) => step === 'test')
  const tests = results[testsAt]?.text ?? ''
  if (last.step === 'test') {
    const followsEdit = results.at(-2)?.step.startsWith('edit') === true && results.at(-2)?.failed === false
    if (!last.failed) return { text: followsEdit ? REVIEW_IT : WHAT_NEXT }
    if (!tests.includes('FAIL')) return { text: 'The tests did not run. Send any message, and I will try again.' }
  } else if (last.failed) {
    return { text: 'That did not go through, so I will stop here. Send any message, and I will try again.' }
  }

  const since = results.slice(testsAt).map(({ step }) => step)
  const fix = FIXES.find(({ name, failure }) => tests.includes(failure) && !since.includes(`edit-${name}`))
  if (!fix) {
    return last.step === 'test' ? { text: 'My script has no cure for that failure.' } : runTests('Now the tests again.')
  }
  const file_path = `${fix.name}.sh`
  if (!since.includes(`read-${fix.name}`)) {
    return { text: fix.reading, call: { step: `read-${fix.name}`, name: 'Read', input: { file_path } } }
  }
  const input = { file_path, old_string: fix.from, new_string: fix.to }
  return { text: fix.editing, call: { step: `edit-${fix.name}`, name: 'Edit', input } }
}
