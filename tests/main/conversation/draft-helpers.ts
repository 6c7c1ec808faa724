import { onTestFinished, vi } from 'vitest'
import type { Settings } from '../../../src/shared/settings-schema'
import { startAgent } from '../../support/conversations'
import { driveReview } from '../../support/review-driver'
import type { Files } from '../../support/scratch'

export const lines = (first: string, last: string) => `${first}\r\n1\r\n2\r\n3\r\n4\r\n5\r\n6\r\n7\r\n${last}\r\n`

/** A conversation in draft mode, in which no rule allows a command. `sandbox` is a value of STET_SANDBOX. */
export async function startDrafting(files?: Files, settings: Partial<Settings> = {}, sandbox = '') {
  vi.stubEnv('STET_SANDBOX', sandbox)
  onTestFinished(() => void vi.unstubAllEnvs())
  const s = await startAgent(files, { mode: 'draft', permissions: { allow: [], deny: [] }, ...settings })
  const { drafts } = s.reviews.drafting
  const draft = () => driveReview(s.reviews, drafts.of(s.id)!.id)
  const results = () => s.api.requests.at(-1)!.results.map(({ text }) => text)
  return {
    ...s,
    drafts,
    draft,
    results,
    paths: async () => (await draft().rows()).map(({ path }) => path),
    runs: async () => (await drafts.status(draft().id)).runs,
    /** A turn that makes each call in a reply of its own. It gives the last call's result. */
    async work(...calls: Parameters<typeof s.api.reply>) {
      for (const call of calls) s.api.reply(call)
      await s.turn()
      return results().at(-1)
    },
  }
}
