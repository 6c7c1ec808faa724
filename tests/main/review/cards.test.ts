import { chmodSync, statSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { hashSync } from '../../../src/main/support/hash'
import { hunksIn } from '../../../src/shared/diff'
import { playHunks, versions } from '../text/diff/arbitraries'
import { CONVERSATION, numbered, openReviews, reopenReviews, replacing } from './harness'

const TWO_HUNKS = numbered(30, { 2: 'first\n', 25: 'second\n' })

test('an edit waits, touches nothing, and is written once accepted', async () => {
  const bench = await openReviews({ 'a.txt': 'old\n' })
  const card = await bench.propose({ 'a.txt': 'new\n' })
  expect(card).toMatchObject({ status: 'waiting', revision: 1, files: [{ path: 'a.txt', change: 'modified' }] })
  expect([bench.text('a.txt'), bench.reviews.waitingCount(CONVERSATION)]).toEqual(['old\n', 1])

  await bench.accept(card)
  expect(await card.outcome).toMatchObject({ kind: 'applied', altered: false, report: '' })
  expect([bench.text('a.txt'), bench.reviews.waitingCount(CONVERSATION)]).toEqual(['new\n', 0])
  const [entry] = bench.workspace.entriesAfter(0)
  expect(entry).toMatchObject({ author: 'agent', conversation: CONVERSATION })
  expect(bench.events.findLast(({ type }) => type === 'review.proposal')).toMatchObject({
    proposal: { status: 'applied', entry: entry.id },
  })
  expect(bench.takeNotices()).toEqual([])
  await expect(bench.accept(card)).rejects.toThrow('already settled')
})

test('a rejection tells the agent the reason and the comments, with their lines', async () => {
  const bench = await openReviews({ 'a.txt': 'one\ntwo\n' })
  const card = await bench.propose({ 'a.txt': 'one\n2\n' })
  await bench.reject(card, { reason: 'No digits', comments: [{ path: 'a.txt', side: 'new', line: 2, text: 'this' }] })
  expect(await card.outcome).toEqual({
    kind: 'rejected',
    report: [
      'The person rejected this Edit of a.txt. Nothing was written.',
      'The person said: No digits',
      'The person commented on line 2 of the proposed a.txt (`2`): this',
    ].join('\n\n'),
  })
  expect(await bench.current(card)).toMatchObject({ status: 'rejected', remark: 'No digits\nLine 2: this' })
  expect(bench.text('a.txt')).toBe('one\ntwo\n')
})

test('any subset of hunks, in any encoding and line ends, writes exactly the bytes shown and no others', async () => {
  const bench = await openReviews({})
  let count = 0
  await fc.assert(
    fc.asyncProperty(versions, fc.infiniteStream(fc.boolean()), async (sample, choices) => {
      fc.pre(!sample.before.equals(sample.after))
      const path = `${count++}.txt`
      bench.write({ [path]: sample.before })
      const card = await bench.propose({ [path]: sample.after }, { encoding: sample.encoding })
      const hunks = hunksIn((await bench.of(card).diffs())[0])
      const kept = hunks.filter(() => choices.next().value)
      await bench.accept(card, { rejectedHunks: hunks.filter((hunk) => !kept.includes(hunk)).map(({ id }) => id) })
      expect(bench.bytes(path)).toEqual(playHunks(sample, kept))
      expect((await card.outcome).kind).toBe(kept.length > 0 ? 'applied' : 'rejected')
    }),
    { numRuns: 20 },
  )
})

test('the agent is told which hunks were dropped, and the card shows what was written', async () => {
  const bench = await openReviews({ 'a.txt': numbered(30) })
  const card = await bench.propose({ 'a.txt': TWO_HUNKS })
  const [first, second] = await bench.of(card).hunks('a.txt')
  await expect(bench.accept(card, { rejectedHunks: ['no-such-hunk'] })).rejects.toThrow('not part of this change')
  await expect(bench.accept(card, { rejectedFiles: ['b.txt'] })).rejects.toThrow('not part of this change')
  await bench.accept(card, { rejectedHunks: [second.id] })

  const written = numbered(30, { 2: 'first\n' })
  const outcome = await card.outcome
  expect(outcome).toMatchObject({ altered: true, changes: [{ after: { hash: hashSync(written) } }] })
  expect(outcome).toMatchObject({
    report: expect.stringMatching(/rejected 1 of 2 hunks in a.txt[^]*-line 25\n\+second/),
  })
  expect(outcome).not.toMatchObject({ report: expect.stringContaining('+first') })
  expect(bench.text('a.txt')).toBe(written)
  expect((await bench.written(card)).flatMap(hunksIn)).toMatchObject([{ lines: first.lines }])
  expect(bench.statuses()).toEqual(['partly-applied'])
})

test('an amendment is a new revision, keeps the bytes around it, and is told to the agent', async () => {
  const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le')
  const bench = await openReviews({ 'a.txt': utf16('a\r\nb\nc\r\n') })
  const card = await bench.propose({ 'a.txt': utf16('a\r\nb\nagent\r\n') })
  await bench.of(card).reword('a.txt', 'a\nb\nmine é\n')
  await expect(bench.accept(card)).rejects.toThrow('has changed since you saw it')
  await bench.of(card).reword('a.txt', 'a\nb\nc\n')
  expect(await bench.of(card).summary()).toMatchObject({ keptCount: 0, obstacle: 'Nothing is left to accept.' })
  await bench.of(card).reword('a.txt', 'a\nb\nmine é\n')
  await bench.accept(await bench.current(card))
  expect(bench.bytes('a.txt')).toEqual(utf16('a\r\nb\nmine é\r\n'))
  expect(await card.outcome).toMatchObject({ altered: true, report: expect.stringContaining('-agent\n+mine é') })
})

test('an amendment that the encoding cannot hold is refused', async () => {
  const bench = await openReviews({ 'a.txt': Buffer.from('caf\xe9\n', 'latin1') })
  const card = await bench.propose({ 'a.txt': Buffer.from('caf\xe9!\n', 'latin1') }, { encoding: 'latin1' })
  await expect(bench.of(card).reword('a.txt', '日本\n')).rejects.toThrow('cannot hold')
  expect((await bench.current(card)).revision).toBe(1)
})

test('text typed over an older revision is merged, so it cannot undo a change that came meanwhile', async () => {
  const bench = await openReviews({ 'a.txt': numbered(30) })
  const card = await bench.propose({ 'a.txt': TWO_HUNKS })
  bench.write({ 'a.txt': numbered(30, { 12: 'outside\n' }) })
  await bench.list()
  const typed = (text: string) => bench.of(card).reword('a.txt', text, TWO_HUNKS)
  await expect(typed(TWO_HUNKS.replace('line 12', 'clash'))).rejects.toThrow('changed in the lines that you edited')
  await typed(TWO_HUNKS.replace('second', 'mine'))
  await bench.accept(await bench.current(card))
  expect(bench.text('a.txt')).toBe(numbered(30, { 2: 'first\n', 12: 'outside\n', 25: 'mine\n' }))
})

test('a card offers to keep the line ends that a rewrite would change', async () => {
  const bench = await openReviews({ 'a.txt': 'a\r\nb\r\n' })
  const card = await bench.propose({ 'a.txt': 'a\nnew\nb\n' })
  expect(await bench.of(card).diffs()).toMatchObject([{ canKeepLineEnds: true }])
  await bench.of(card).choose('a.txt', { kind: 'keep-line-ends' })
  await bench.accept(await bench.current(card))
  expect(bench.text('a.txt')).toBe('a\r\nnew\r\nb\r\n')
  expect(await card.outcome).toMatchObject({ report: 'The person kept the line ends that a.txt had.' })
})

test('a likely secret is noted on its line', async () => {
  const bench = await openReviews({ 'a.txt': 'a\n' })
  const card = await bench.propose({ 'a.txt': `a\ntoken = "${['ghp', 'a1B2c3D4e'.repeat(4)].join('_')}"\n` })
  expect((await bench.of(card).diffs())[0].notes).toMatchObject([{ kind: 'secret', line: 2 }])
})

test.skipIf(process.platform === 'win32')('a move is one file on its card, and keeps its mode', async () => {
  const bench = await openReviews({ 'run.sh': 'echo\n', 'gone.txt': 'x\n' })
  chmodSync(join(bench.root, 'run.sh'), 0o755)
  const card = await bench.propose({ 'bin/run': { from: 'run.sh' }, 'gone.txt': null, 'new.txt': 'n\n' })
  expect(await bench.of(card).diffs()).toMatchObject([
    { path: 'bin/run', movedFrom: 'run.sh', change: 'added', counts: { added: 0, removed: 0 } },
    { path: 'gone.txt', change: 'deleted' },
    { path: 'new.txt', change: 'added' },
  ])
  await bench.accept(card, { rejectedFiles: ['gone.txt'] })
  expect(['run.sh', 'bin/run', 'gone.txt', 'new.txt'].map(bench.text)).toEqual([null, 'echo\n', 'x\n', 'n\n'])
  expect(statSync(join(bench.root, 'bin/run')).mode & 0o777).toBe(0o755)
  expect(await card.outcome).toMatchObject({ report: 'The person rejected all of the change to: gone.txt.' })
})

test('a card survives Stop and a restart, is not made twice, and its decision is a notice', async () => {
  const first = await openReviews({ 'a.txt': numbered(30), 'b.txt': 'b\n' })
  const [card, other] = [await first.propose({ 'a.txt': TWO_HUNKS }), await first.propose({ 'b.txt': null })]
  card.stop()
  expect(await card.outcome).toEqual({ kind: 'awaiting' })
  expect(await first.call({ 'a.txt': TWO_HUNKS })).toEqual({ kind: 'duplicate', isStaged: false })
  await first.reject(other, { reason: 'Keep it' })
  await first.close()

  const second = await reopenReviews(first)
  await second.accept(card, { rejectedHunks: [(await second.of(card).hunks('a.txt'))[0].id] })
  expect(second.text('a.txt')).toBe(numbered(30, { 25: 'second\n' }))
  await second.close()

  const { takeNotices } = await reopenReviews(first)
  expect(takeNotices()).toEqual([expect.stringMatching(/^Your Edit of a.txt.* accepted .*with changes[^]*\+first/)])
  expect(takeNotices()).toEqual([])
})

test('work that comes after Stop is kept on a card, even where edits are accepted', async () => {
  const bench = await openReviews({ 'a.txt': 'a\n' }, { mode: 'acceptEdits' })
  expect(await bench.agent.propose(await bench.proposalOf({ 'a.txt': 'b\n' }), AbortSignal.abort())).toEqual({
    kind: 'awaiting',
  })
  expect([bench.cards()[0].status, bench.text('a.txt')]).toEqual(['waiting', 'a\n'])
})

test('an applied card is reverted without losing later work, or not at all', async () => {
  const bench = await openReviews({ 'a.txt': numbered(30) }, { mode: 'acceptEdits' })
  const first = await bench.propose({ 'a.txt': replacing('line 2\n', 'first\n') })
  const second = await bench.propose({ 'a.txt': replacing('line 25', 'second') })
  bench.write({ 'a.txt': TWO_HUNKS.replace('second', 'mine') })
  await expect(bench.revert(second)).rejects.toThrow('a.txt')
  await bench.revert(first)
  expect(bench.text('a.txt')).toBe(numbered(30, { 25: 'mine\n' }))
  expect(bench.statuses()).toEqual(['reverted', 'applied'])
  expect(bench.workspace.entriesAfter(0).at(-1)).toMatchObject({ author: 'rewind', label: 'Revert Edit a.txt' })
  await expect(bench.revert(first)).rejects.toThrow('nothing that could be reverted')
})

test('cards follow an abandoned branch, and go with their conversation', async () => {
  const bench = await openReviews({ 'a.txt': 'a\n', 'b.txt': 'b\n' })
  const [kept, moved] = [await bench.propose({ 'a.txt': 'A\n' }), await bench.propose({ 'b.txt': 'B\n' })]
  await bench.reviews.reassign([moved.callId], CONVERSATION, 'branch')
  expect(bench.reviews.cardsOf('branch')).toMatchObject([{ id: moved.id, status: 'waiting', conversation: 'branch' }])
  expect([bench.reviews.waitingCount(CONVERSATION), bench.events.at(-1)]).toEqual([
    1,
    { type: 'review.outdated', conversation: CONVERSATION },
  ])
  await bench.reviews.forget(CONVERSATION)
  expect([bench.cards(), await kept.outcome]).toEqual([[], { kind: 'awaiting' }])
  await expect(bench.accept(kept)).rejects.toThrow('no longer exists')
})

test('history spares the contents of a review only while it is open', async () => {
  const bench = await openReviews({ 'a.txt': 'a\n' })
  const held = () =>
    bench.store.db
      .all<{ hash: string }>('SELECT hash FROM holds')
      .map(({ hash }) => hash)
      .sort()
  const card = await bench.propose({ 'a.txt': 'b\n' })
  await bench.of(card).reword('a.txt', 'c\n')
  expect(held()).toEqual(['a\n', 'b\n', 'c\n'].map(hashSync).sort())
  await bench.reject(await bench.current(card))
  expect(held()).toEqual([])
  await bench.propose({ 'a.txt': 'd\n' })
  await bench.reviews.forget(CONVERSATION)
  expect(held()).toEqual([])
})

test('a large file is merged, amended and decided by hunk like a small one', async () => {
  const filler = `${'.'.repeat(99)}\r\n`.repeat(11_000)
  const file = (top: string, middle: string, bottom: string) => [top, filler, middle, filler, bottom].join('')
  const bench = await openReviews({ 'a.txt': file('a\r\n', 'b\r\n', 'c\r\n') })
  const card = await bench.propose({ 'a.txt': file('A\r\n', 'b\r\n', 'C\r\n') })
  bench.write({ 'a.txt': file('a\r\n', 'mine\r\n', 'c\r\n') })
  await bench.list()
  await bench.of(card).reword('a.txt', file('typed\n', 'mine\n', 'C\n'))
  await bench.accept(await bench.current(card), { rejectedHunks: [(await bench.of(card).hunks('a.txt'))[1].id] })
  expect(bench.text('a.txt') === file('typed\r\n', 'mine\r\n', 'c\r\n')).toBe(true)
})

test("an amendment cannot leave the project's settings invalid", async () => {
  const [bench, path] = [await openReviews({}), '.stet/settings.json']
  const card = await bench.propose({ [path]: '{}\n' })
  await bench.of(card).reword(path, '{\n')
  await expect(bench.accept(await bench.current(card))).rejects.toThrow('invalid, so nothing was written')
  expect(bench.text(path)).toBeNull()
})
