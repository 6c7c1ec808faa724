import { monitorEventLoopDelay } from 'node:perf_hooks'
import { expect, onTestFinished, test } from 'vitest'
import { createDiffer } from '../../src/main/text/diff/differ'
import { hunksIn } from '../../src/shared/diff'
import { numbered, openReviews } from '../main/review/harness'

const ROUNDS = 200
const median = (times: number[]) => Number(times.sort((a, b) => a - b)[times.length >> 1].toFixed(2))

async function timed(work: () => Promise<unknown>) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

test('what review adds to an edit that needs no decision', async () => {
  const rows = []
  for (const lines of [300, 100_000]) {
    const text = numbered(lines)
    const bench = await openReviews({ 'a.txt': text }, { mode: 'acceptEdits' })
    const [bare, reviewed]: number[][] = [[], []]
    for (let round = 0; round < ROUNDS; round++) {
      const proposal = await bench.proposalOf({ 'a.txt': `${round}\n${text}` })
      if (round % 2 === 0)
        bare.push(await timed(() => bench.workspace.apply(proposal.changes, proposal.cause, proposal.bytes)))
      else reviewed.push(await timed(() => bench.agent.propose(proposal, new AbortController().signal)))
    }
    expect(bench.text('a.txt')).toBe(`${ROUNDS - 1}\n${text}`)
    rows.push({ lines, 'write alone, ms': median(bare), 'through review, ms': median(reviewed) })
  }
  console.table(rows)
})

test('the diff and the merge of a small edit in a large file', async () => {
  const differ = createDiffer()
  onTestFinished(differ.close)
  const rows = []
  for (const megabytes of [5, 50]) {
    const half = Buffer.from(numbered(megabytes * 10_000).replaceAll('\n', `${'.'.repeat(38)}\n`))
    const fileWith = (middle: string, last = '') => Buffer.concat([half, Buffer.from(middle), half, Buffer.from(last)])
    const [base, ours, theirs] = [fileWith('old\n'), fileWith('new\n'), fileWith('old\n', 'more\n')]
    const stalls = monitorEventLoopDelay({ resolution: 1 })
    stalls.enable()
    const diff = await timed(async () => {
      const described = await differ.describe({ path: 'a.txt', before: { bytes: base }, after: { bytes: ours } })
      expect(hunksIn(described)).toHaveLength(1)
    })
    const merge = await timed(async () => {
      expect((await differ.merge({ base, ours, theirs }))?.length).toBe(theirs.length)
    })
    stalls.disable()
    rows.push({
      megabytes,
      'diff, ms': Math.round(diff),
      'merge, ms': Math.round(merge),
      'longest stall, ms': Math.round(stalls.max / 1e6),
    })
  }
  console.table(rows)
})
