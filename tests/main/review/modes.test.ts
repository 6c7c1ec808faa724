import { existsSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openInEditor } from '../../../src/main/review/editor'
import { fixedSettings, scratch } from '../../support/fixtures'
import { openReviews } from './harness'

const isWindows = process.platform === 'win32'

test('some edits wait even where edits are accepted, and in a draft they wait with the rest', async () => {
  const bench = await openReviews({ 'a.txt': 'a\n' }, { mode: 'acceptEdits' })
  const applied = await bench.propose({ 'a.txt': 'b\n' })
  expect([applied.status, bench.text('a.txt')]).toEqual(['applied', 'b\n'])
  expect(await bench.written(applied)).toMatchObject([{ body: { before: 'a\n', after: 'b\n' } }])
  expect((await bench.propose({ 'guarded.txt': 'x\n' }, { needsDecision: true })).status).toBe('waiting')
  bench.setMode('draft')
  expect((await bench.propose({ 'a.txt': 'c\n' })).status).toBe('staged')
  expect((await bench.propose({ 'other.txt': 'x\n' }, { needsDecision: true })).status).toBe('staged')
  expect([bench.text('a.txt'), await bench.seen('a.txt')]).toEqual(['b\n', 'c\n'])
})

test('an allow rule spares the decision only when it covers every path', async () => {
  const bench = await openReviews({ 'top.txt': 't\n' }, { permissions: { allow: ['Edit(src/**)'], deny: [] } })
  expect((await bench.propose({ 'src/a.txt': 'a\n' }, { tool: 'Write' })).status).toBe('applied')
  expect((await bench.propose({ 'src/top.txt': { from: 'top.txt' } })).status).toBe('waiting')
  expect((await bench.propose({ 'src/b.txt': 'b\n' }, { needsDecision: true })).status).toBe('waiting')
})

test('a deny rule that came while a card waited holds', async () => {
  const bench = await openReviews({})
  const card = await bench.propose({ 'a.txt': 'a\n' })
  bench.settings.values.permissions.deny.push('Edit(a.txt)')
  await expect(bench.accept(card)).rejects.toThrow('Edit(a.txt) now denies')
  expect(bench.text('a.txt')).toBeNull()
})

test('accepting the rest of the turn ends with the turn, or with a change of mode', async () => {
  const bench = await openReviews({})
  const statusOf = async (path: string) => (await bench.propose({ [path]: 'x\n' })).status
  async function acceptRest(card: Awaited<ReturnType<typeof bench.propose>>) {
    await bench.accept(card, { acceptRestOfTurn: true })
    await card.outcome
  }

  await acceptRest(await bench.propose({ a: 'x\n' }))
  expect(await statusOf('b')).toBe('applied')
  bench.agent.endTurn()
  const leftOver = await bench.propose({ c: 'x\n' })
  expect(leftOver.status).toBe('waiting')
  leftOver.stop()
  await leftOver.outcome
  bench.agent.endTurn()
  await acceptRest(leftOver)
  const next = await bench.propose({ d: 'x\n' })
  expect(next.status).toBe('waiting')
  await acceptRest(next)
  bench.setMode('draft')
  expect(await statusOf('e')).toBe('staged')
})

test('an edit that the file outran is refused, not merged, where nobody would see it', async () => {
  const bench = await openReviews({ 'a.txt': 'a\n\nb\n' }, { mode: 'acceptEdits' })
  const proposal = await bench.proposalOf({ 'a.txt': 'A\n\nb\n' })
  bench.write({ 'a.txt': 'a\n\nmine\n' })
  const outcome = await bench.agent.propose(proposal, new AbortController().signal)
  expect(outcome).toMatchObject({ kind: 'failed', report: expect.stringContaining('Read the file again') })
  expect(bench.text('a.txt')).toBe('a\n\nmine\n')
})

test.skipIf(isWindows)('a write that fails answers the call, and changes nothing', async () => {
  const bench = await openReviews({})
  const card = await bench.propose({ 'a.txt': 'a\n', 'a.txt/b.txt': 'b\n' })
  await bench.accept(card)
  expect(await card.outcome).toMatchObject({ kind: 'failed', report: expect.stringContaining('the write failed') })
  expect(await bench.current(card)).toMatchObject({ status: 'failed', remark: expect.stringContaining('a.txt') })
  expect(existsSync(join(bench.root, 'a.txt'))).toBe(false)
})

test.skipIf(isWindows)(
  'hooks see what is offered and what the person made of it, and run after the write',
  async () => {
    const hooks = {
      beforeWrite: [{ command: '! grep forbidden' }],
      afterWrite: [{ command: 'echo formatted >> "$STET_FILE"; exit 3' }],
    }
    const bench = await openReviews({ 'a.txt': 'a\n' }, { hooks })
    expect(await bench.call({ 'a.txt': 'forbidden\n' })).toMatchObject({
      kind: 'failed',
      report: expect.stringContaining('refused'),
    })
    expect(bench.cards()).toEqual([])

    const card = await bench.propose({ 'a.txt': 'b\n' })
    await bench.of(card).reword('a.txt', 'forbidden\n')
    await expect(bench.accept(await bench.current(card))).rejects.toThrow('refused the change')
    await bench.of(card).reword('a.txt', 'c\n')
    const accepted = bench.accept(await bench.current(card))
    expect(await card.outcome).toMatchObject({ kind: 'applied', report: expect.stringContaining('exit status 3') })
    expect(bench.text('a.txt')).toBe('c\nformatted\n')
    await accepted
  },
)

test.skipIf(isWindows)('the editor gets the file and the line as arguments, whatever the name', async () => {
  const name = '$(touch oops) {line} $&.txt'
  const { root, base } = scratch({ [name]: 'a\n' })
  const log = join(base, 'opened')
  const script = 'require("fs").writeFileSync(process.argv[1], process.argv[2])'
  const settings = fixedSettings(
    { editorCommand: [process.execPath, '-e', script, log, '{file}:{line}'] },
    { trusted: false },
  )
  await openInEditor({ root, settings }, { path: name, line: 7 })
  await expect.poll(() => readFileSync(log, 'utf8')).toBe(`${join(root, name)}:7`)

  symlinkSync(log, join(root, 'link'))
  await expect(openInEditor({ root, settings }, { path: 'link', line: 1 })).rejects.toThrow('outside the project')
  await expect(openInEditor({ root, settings }, { path: 'new.txt', line: 1 })).rejects.toThrow('not on disk')
  settings.values.editorCommand = ['no-such-editor']
  await expect(openInEditor({ root, settings }, { path: name, line: 1 })).rejects.toThrow('editorCommand')
})
