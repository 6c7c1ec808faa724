import { join } from 'node:path'
import { expect } from 'vitest'
import type { Answer } from '../../../src/shared/question'
import type { Settings } from '../../../src/shared/settings-schema'
import { scratch } from '../../support/fixtures'
import { scriptedGuest, type Step, type Traits } from '../../support/guest'
import type { Files } from '../../support/scratch'
import { startDrafting } from '../conversation/draft-helpers'

interface Options {
  files?: Files
  settings?: Partial<Settings>
  traits?: Traits
  /** A value of STET_SANDBOX. */
  sandbox?: string
}

export const allowing = (allow: string[], deny: string[] = []) => ({ permissions: { allow, deny } })

/** A conversation with the scripted guest, in a project whose mode would apply edits at once. */
export async function startGuest({ files = { 'a.txt': 'one\n' }, settings, traits, sandbox }: Options = {}) {
  const guest = scriptedGuest(join(scratch().home, 'guest'), traits)
  const s = await startDrafting(files, { mode: 'acceptEdits', ...guest.settings, ...settings }, sandbox)
  const choose = (choices: Record<string, string>) =>
    s.conversations.configure(s.id, { guest: { name: 'scripted', choices } })
  await choose({})

  async function question() {
    await expect.poll(() => s.permissions.open(), { interval: 10 }).not.toEqual([])
    return s.permissions.open()[0]
  }

  return {
    ...s,
    guest,
    choose,
    question,
    /** Answers the next question, and gives what was asked. */
    async answer(answer: Answer) {
      const { id, subject } = await question()
      await s.permissions.answer(id, answer)
      return subject
    },
    work(...steps: Step[]) {
      guest.will(...steps)
      return s.turn()
    },
    said: async () => (await s.itemsOf('status')).map(({ text }) => text),
  }
}
