import { existsSync, readlinkSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { bash, edit, read, write } from '../../support/conversations'
import { driveReview } from '../../support/review-driver'
import { call } from '../../support/scripted-api'
import { lines, startDrafting } from './draft-helpers'

const delegate = (prompt: string, isolation = 'draft') => call('Agent', { description: 'Do a part', prompt, isolation })

describe.runIf(process.platform === 'linux')("a sub-agent's own draft", () => {
  test.each(['draft', 'worktree'])(
    'as "%s" it comes back on one card, merged with what changed meanwhile',
    async (name) => {
      const files = { 'a.txt': lines('a', 'z'), 'gone.txt': 'x', 'run.sh': 'echo', '.gitignore': 'out\n' }
      const s = await startDrafting(files, { mode: 'review' })
      s.api.reply(delegate('Isolated task', name))
      s.api.reply(read('a.txt'))
      s.api.reply(
        edit('a.txt', 'a', 'sub'),
        write('out/kept.txt', 'k'),
        bash('rm gone.txt; chmod +x run.sh; echo new > "é new.txt"; touch out/junk'),
      )
      const last = s.api.reply('Report').held()
      await s.send('Go')
      await last.request
      expect(s.text('a.txt')).toBe(lines('a', 'z'))
      s.put({ 'a.txt': lines('a', 'meanwhile') })
      last.release()

      const paths = (await s.card()).files.map(({ path }) => path)
      expect(paths.sort()).toEqual(['a.txt', 'gone.txt', 'out/kept.txt', 'run.sh', 'é new.txt'])
      await s.decide('accept')
      await s.idle()
      expect([s.text('a.txt'), s.text('é new.txt')]).toEqual([lines('sub', 'meanwhile'), 'new\n'])
      expect(['gone.txt', 'out/junk'].filter((path) => existsSync(join(s.root, path)))).toEqual([])
      expect(statSync(join(s.root, 'run.sh')).mode & 0o100).toBe(0o100)
      expect(s.results()).toEqual([expect.stringMatching(/^Report[^]*written to 5 files/)])
    },
  )

  test('work that conflicts waits on a card, and can be brought back after a rejection', async () => {
    const s = await startDrafting({ 'a.txt': 'one\n' }, { mode: 'acceptEdits' })
    s.api.reply(delegate('Isolated task'))
    s.api.reply(bash('echo sub > a.txt; ln -s a.txt link'))
    const last = s.api.reply('Report').held()
    await s.send('Go')
    await last.request
    s.put({ 'a.txt': 'mine\n' })
    last.release()
    const card = driveReview(s.reviews, (await s.card()).review)
    expect((await card.row('a.txt'))?.conflict).toContain('a.txt')
    await card.decide('reject')
    await s.idle()
    expect([s.text('a.txt'), existsSync(join(s.root, 'link'))]).toEqual(['mine\n', false])

    s.put({ 'a.txt': 'one\n' })
    await s.reviews.commands['review.reopen']({ id: card.id })
    await card.decide('accept')
    expect([s.text('a.txt'), readlinkSync(join(s.root, 'link'))]).toEqual(['sub\n', 'a.txt'])
  })

  test('after Stop, what was done waits on a card, even where edits are accepted', async () => {
    const s = await startDrafting({ 'a.txt': 'a' }, { mode: 'acceptEdits' })
    s.api.reply(delegate('Isolated task'))
    s.api.reply(write('half.txt', 'half'))
    const last = s.api.reply('…').held()
    await s.send('Go')
    await last.request
    await s.conversations.stop(s.id)
    expect(existsSync(join(s.root, 'half.txt'))).toBe(false)
    await (await s.restart()).chat(s.id).decide('accept')
    expect(s.text('half.txt')).toBe('half')
  })

  test("two work side by side on their parent's draft, and only what collides is left out of it", async () => {
    const s = await startDrafting({ 'a.txt': lines('a', 'z'), 'b.txt': 'b\n' })
    s.api.reply(write('parent.txt', 'from the parent\n')).when('Main')
    s.api.reply(delegate('Left task'), delegate('Right task')).when('Main')
    s.api.reply(bash('sed -i s/a/left/ a.txt; echo left > b.txt; cp parent.txt left.txt')).when('Left task')
    const left = s.api.reply('Left report').when('Left task').held()
    const look = s.api.reply(bash('ls; sed -i s/z/right/ a.txt; echo right > b.txt')).when('Right task').held()
    const right = s.api.reply('Right report').when('Right task').held()
    await s.send('Main')
    await left.request
    look.release()
    expect((await right.request).results[0].text).toMatch(/^a.txt\nb.txt\nparent.txt\n/)
    left.release()
    await expect.poll(s.paths).toContain('left.txt')
    right.release()
    await s.idle()

    expect(s.results()[1]).toMatch(/Left out[^]*b\.txt/)
    expect((await s.card()).files.map(({ path }) => path)).toEqual(['b.txt'])
    expect(s.text('a.txt')).toBe(lines('a', 'z'))
    await s.draft().decide('accept')
    expect(['a.txt', 'b.txt', 'left.txt'].map(s.text)).toEqual([lines('left', 'right'), 'left\n', 'from the parent\n'])
  })
})
