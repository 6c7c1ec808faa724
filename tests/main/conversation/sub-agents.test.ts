import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { driveReview } from '../../support/review-driver'
import { bash, edit, openCore, read, startAgent, write } from '../../support/conversations'
import { commitAll, git } from '../../support/git'
import type { Files } from '../../support/scratch'
import { call } from '../../support/scripted-api'

const delegate = (prompt: string, isolation?: string) => call('Agent', { description: 'Do a part', prompt, isolation })
const lines = (first: string, last: string) => `${first}\r\n1\r\n2\r\n3\r\n${last}\r\n`

test('sub-agents run side by side, each with its own reads, and their work is shown nested', async () => {
  const s = await startAgent({ 'a.txt': 'one\n' })
  const [left, right] = [delegate('Left task'), delegate('Right task')]
  s.api.reply(read('a.txt')).when('Main')
  s.api.reply(left, right).when('Main')
  const slow = s.api
    .reply(edit('a.txt', 'one', 'two'))
    .when('Left task')
    .held()
  const refused = s.api.reply('Left report').when('Left task')
  s.api.reply(write('b.txt', 'b')).when('Right task')
  const quick = s.api.reply('Right report').when('Right task')
  s.api.reply(edit('b.txt', 'b', 'c')).when('Main')

  await s.send('Main')
  expect((await quick.request).body.tools!.map(({ name }) => name)).not.toContain('Agent')
  slow.release()
  await s.idle()
  expect((await refused.request).results).toMatchObject([{ isError: true }])
  expect(s.api.requests.at(-2)!.results.map(({ text }) => text)).toEqual(['Left report', 'Right report'])
  expect([s.text('a.txt'), s.text('b.txt')]).toEqual(['one\n', 'b'])
  expect((await s.items()).filter(({ parentId }) => parentId === right.id)).toMatchObject([
    { name: 'Write' },
    { text: 'Right report' },
  ])
})

test('a sub-agent that fails is an error result, and the turn goes on', async () => {
  const s = await startAgent()
  s.api.reply(delegate('Task'))
  s.api.fail(400, { message: 'No' })
  expect(await s.turn()).toEqual({ outcome: 'done' })
  expect(s.api.requests.at(-1)!.results).toMatchObject([
    { isError: true, text: expect.stringContaining('sub-agent failed') },
  ])
})

test('a deny rule turns sub-agents off', async () => {
  const s = await startAgent({}, { permissions: { allow: [], deny: ['Agent'] } })
  s.api.reply(delegate('Task'))
  await s.turn()
  expect(s.api.requests[1].results).toMatchObject([{ isError: true, text: expect.stringContaining('denies') }])
})

describe.skipIf(process.platform === 'win32')('in a worktree', () => {
  async function startInRepository(files: Files, mode: 'review' | 'acceptEdits' = 'review') {
    const s = await startAgent(files, { mode })
    commitAll(s.root)
    s.api.reply(delegate('Isolated task', 'worktree'))
    const trees = () =>
      git(s.root, 'worktree', 'list', '--porcelain')
        .match(/(?<=^worktree ).*/gm)!
        .slice(1)
    return { ...s, trees, result: () => s.api.requests.at(-1)!.results[0] }
  }

  test('it starts from uncommitted work, and comes back as one card merged with what changed meanwhile', async () => {
    const s = await startInRepository({
      'a.txt': lines('a', 'z'),
      'gone.txt': 'x',
      'run.sh': 'echo',
      '.gitignore': 'out\n',
      '.gitattributes': '* text=auto\n',
    })
    s.put({ 'a.txt': lines('uncommitted', 'z'), 'untracked.txt': 'mine\n' })
    s.api.reply(read('a.txt'), read('untracked.txt'))
    s.api.reply(
      edit('a.txt', 'uncommitted', 'sub'),
      write('out/kept.txt', 'k'),
      bash('rm gone.txt; chmod +x run.sh; cp untracked.txt "é copy.txt"; touch out/junk'),
    )
    const last = s.api.reply('Report').held()
    await s.send('Go')
    await last.request
    expect(s.trees()).toHaveLength(1)
    expect(s.text('a.txt')).toBe(lines('uncommitted', 'z'))
    s.put({ 'a.txt': lines('uncommitted', 'meanwhile') })
    last.release()

    expect((await s.card()).files.map(({ path }) => path)).toEqual([
      'a.txt',
      'gone.txt',
      'out/kept.txt',
      'run.sh',
      'é copy.txt',
    ])
    await s.decide('accept')
    await s.idle()
    expect([s.text('a.txt'), s.text('é copy.txt'), existsSync(join(s.root, 'gone.txt'))]).toEqual([
      lines('sub', 'meanwhile'),
      'mine\n',
      false,
    ])
    expect(statSync(join(s.root, 'run.sh')).mode & 0o100).toBe(0o100)
    expect(s.result()).toMatchObject({ isError: false, text: expect.stringMatching(/^Report[^]*applied/) })
    expect([s.trees(), readdirSync(join(s.store.folder, 'worktrees'))]).toEqual([[], []])
    expect(git(s.root, 'diff', '--cached', '--name-only') + git(s.root, 'rev-list', '--count', '--all')).toBe('1\n')
  })

  test('work that conflicts, or cannot go on a card, stays in the worktree', async () => {
    const s = await startInRepository({ 'a.txt': 'one\n' }, 'acceptEdits')
    s.api.reply(bash('echo sub > a.txt; ln -s a.txt link'))
    const last = s.api.reply('Report').held()
    await s.send('Go')
    await last.request
    s.put({ 'a.txt': 'mine\n' })
    last.release()
    expect((await driveReview(s.reviews, (await s.card()).review).row('a.txt'))?.conflict).toContain('a.txt')
    await s.decide('reject')
    await s.idle()

    const [tree] = s.trees()
    expect([s.text('a.txt'), readFileSync(join(tree, 'link'), 'utf8')]).toEqual(['mine\n', 'sub\n'])
    expect(s.result().text).toMatch(/link: it is a link[^]*a\.txt/)
    expect(await s.itemsOf('status')).toMatchObject([{ text: expect.stringContaining(tree) }])

    git(s.root, 'worktree', 'remove', '--force', tree)
    s.api.reply(delegate('Another task', 'worktree'))
    await s.turn()
    expect(readdirSync(join(s.store.folder, 'worktrees'))).toEqual([])
  })

  test('a rejection clears the worktree away, unless nobody was there to look', async () => {
    const s = await startInRepository({ 'a.txt': 'a' })
    const unattended = await openCore(s, { mode: 'review' }, { isUnattended: true })
    for (const [chat, kept] of [
      [s, 0],
      [unattended.chat(), 1],
    ] as const) {
      if (kept) s.api.reply(delegate('Isolated task', 'worktree'))
      s.api.reply(write('b.txt', 'b'))
      await chat.send('Go')
      await chat.decide('reject')
      await chat.idle()
      expect(s.trees()).toHaveLength(kept)
    }
  })

  test('after Stop, what was done waits on a card, even where edits are accepted', async () => {
    const s = await startInRepository({ 'a.txt': 'a' }, 'acceptEdits')
    s.api.reply(write('half.txt', 'half'))
    const last = s.api.reply('…').held()
    await s.send('Go')
    await last.request
    await s.conversations.stop(s.id)
    expect([s.trees(), existsSync(join(s.root, 'half.txt'))]).toEqual([[], false])
    await (await s.restart()).chat(s.id).decide('accept')
    expect(s.text('half.txt')).toBe('half')
  })

  test('a project inside a larger repository works from its own folder', async () => {
    const s = await startAgent({ 'a.txt': 'one\n' })
    commitAll(join(s.root, '..'), 'project')
    s.put({ '../.git/info/exclude': 'home\n' })
    s.api.reply(delegate('Isolated task', 'worktree'))
    s.api.reply(bash('echo two >> a.txt'))
    await s.turn()
    expect(s.text('a.txt')).toBe('one\ntwo\n')
    expect((await s.itemsOf('tool')).map(({ entries }) => entries)).toEqual([undefined, undefined])
  })

  test('without git, or without a commit, it is refused with the reason', async () => {
    const s = await startAgent()
    for (const reason of [/not a usable git repository/, /no commit yet/]) {
      s.api.reply(delegate('Task', 'worktree'))
      await s.turn()
      expect(s.api.requests.at(-1)!.results).toMatchObject([{ isError: true, text: expect.stringMatching(reason) }])
      git(s.root, 'init', '--quiet')
    }
  })
})
