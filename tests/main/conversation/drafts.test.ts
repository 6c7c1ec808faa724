import { existsSync, readdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { bash, edit, read, write } from '../../support/conversations'
import { driveReview } from '../../support/review-driver'
import { call } from '../../support/scripted-api'
import { lines, startDrafting } from './draft-helpers'

const onLinux = describe.runIf(process.platform === 'linux')

onLinux('a whole task', () => {
  const files = { 'a.txt': 'one\n', '.gitignore': 'deps\n', 'deps/tool.sh': 'tr a-z A-Z < a.txt > made.txt\n' }

  test('tests that fail are not taken to have passed for what follows them', async () => {
    const s = await startDrafting({ 'test.sh': 'exit 3' })
    await s.work(write('a.txt', 'a'), bash('sh test.sh 2>&1 | tail -8'), bash('sh test.sh; echo done'))
    await s.drafts.check(s.draft().id, 'false | cat', {})
    expect(await s.runs()).toMatchObject([{ status: 3 }, { status: 0, isUntold: true }, { status: 1 }])
  })

  test.each(['', 'bind', 'own-path'])('needs no approval and one review, with STET_SANDBOX=%s', async (sandbox) => {
    const s = await startDrafting(files, {}, sandbox)
    const tested = await s.work(
      read('a.txt'),
      edit('a.txt', 'one', 'two'),
      bash('sh deps/tool.sh'),
      bash('grep TWO made.txt'),
    )
    expect(tested).toBe('TWO')
    expect(s.events.filter(({ type }) => type === 'question.asked')).toEqual([])
    expect([s.text('a.txt'), existsSync(join(s.root, 'made.txt'))]).toEqual(['one\n', false])
    expect((await s.itemsOf('tool')).map(({ ranIn }) => ranIn)).toEqual([undefined, undefined, 'sandbox', 'sandbox'])
    expect(await s.runs()).toMatchObject([
      { current: false, whyStale: 'It changed files itself.' },
      { command: 'grep TWO made.txt', status: 0, current: true },
    ])

    await s.draft().decide('accept')
    expect([s.text('a.txt'), s.text('made.txt')]).toEqual(['two\n', 'TWO\n'])
    expect(s.workspace.entriesAfter(0)).toMatchObject([{ author: 'agent', fileCount: 2 }])
  })

  test('the model is asked while the folder is made, and no call runs unless it could be', async () => {
    const s = await startDrafting(files)
    writeFileSync(join(s.root, 'sparse'), '')
    truncateSync(join(s.root, 'sparse'), 15e12)
    s.api.reply(write('b.txt', 'b'))
    expect(await s.turn('Look at @a.txt')).toMatchObject({
      error: expect.stringContaining('needs a copy of the project'),
    })
    expect([s.told(), existsSync(join(s.root, 'b.txt'))]).toEqual([expect.stringContaining('one'), false])

    rmSync(join(s.root, 'sparse'))
    await s.work(write('c.txt', 'c'))
    expect(await s.paths()).toEqual(['c.txt'])
  })

  test('with no sandbox each command asks, and still runs in the draft', async () => {
    const s = await startDrafting(files, { checks: ['true'] }, 'none')
    s.api.reply(bash('sh deps/tool.sh'))
    await s.send('Go')
    await expect.poll(s.permissions.open).toMatchObject([{ subject: { place: 'draft' } }])
    await s.permissions.answer(s.permissions.open()[0].id, { kind: 'allow', scope: 'once' })
    await s.idle()
    await s.reviews.drafting.dueChecks.whenDone()
    expect([await s.paths(), existsSync(join(s.root, 'made.txt'))]).toEqual([['made.txt'], false])
    expect((await s.runs()).map(({ command }) => command)).toEqual(['sh deps/tool.sh'])
    expect(JSON.stringify(s.api.requests[0].body.system)).toContain('has no sandbox')
  })

  test("the model and the person see only the project's own paths", async () => {
    const s = await startDrafting(files, {}, 'own-path')
    expect(await s.work(bash('pwd'))).toBe(s.root)
    await s.work(write(join(s.root, 'b.txt'), 'b'), call('Grep', { pattern: 'b', path: s.root }))
    expect(JSON.stringify([s.api.requests.at(-1)!.body, await s.items()])).not.toContain(s.home)
    expect(await s.paths()).toEqual(['b.txt'])
  })

  test('the model is told of each change of mode, and stays in a draft until that is settled', async () => {
    const s = await startDrafting(files, { mode: 'acceptEdits' })
    await s.turn()
    s.conversations.configure(s.id, { mode: 'draft' })
    s.api.reply(write('b.txt', 'b'))
    await s.turn()
    expect(s.api.requests.at(-2)!.told).toMatch(/The mode is draft[^]*reaches no network[^]*on_project/)

    s.conversations.configure(s.id, { mode: 'acceptEdits' })
    await s.work(write('c.txt', 'c'))
    expect(await s.paths()).toEqual(['b.txt', 'c.txt'])
    await s.draft().decide('accept')
    await s.turn()
    expect(s.told()).toContain('The mode is accept edits')
  })

  test('Stop, a restart and the loss of its folder take nothing from it', async () => {
    const s = await startDrafting(files)
    s.api.reply(write('b.txt', 'b\n'), bash('echo c > c.txt; echo begun; sleep 600'))
    await s.send('Go')
    await expect.poll(() => JSON.stringify(s.events)).toContain('begun\\n')
    await expect(s.draft().decide('accept')).rejects.toThrow('still working')
    await s.conversations.stop(s.id)
    await s.close()
    rmSync(join(s.store.folder, 'drafts'), { recursive: true })

    s.api.reply(bash('cat b.txt c.txt'))
    await (await s.openAnother()).chat(s.id).turn()
    expect([s.results(), readdirSync(s.root)]).toEqual([['b\nc'], ['.gitignore', 'a.txt', 'deps']])
  })

  test('a command that asks to run on the project waits for an answer, whatever the rules allow', async () => {
    const s = await startDrafting(files, { permissions: { allow: ['Bash'], deny: [] } })
    s.api.reply(call('Bash', { command: 'touch real', on_project: true }))
    await s.send('Go')
    await expect.poll(s.permissions.open).toMatchObject([{ subject: { place: 'project' } }])
    await s.permissions.answer(s.permissions.open()[0].id, { kind: 'allow', scope: 'once' })
    await s.idle()
    expect(s.workspace.entriesAfter(0)).toMatchObject([{ author: 'command', label: 'touch real' }])
  })

  test('a wall is named to the agent and on the card, and opens for one turn', async () => {
    const s = await startDrafting({ ...files, '../elsewhere/notes': 'outside' })
    const look = () => s.work(bash(`cat ${join(s.root, '../elsewhere/notes')}`))
    expect(await look()).toContain('The sandbox stopped it from reading')
    const [wall] = (await s.itemsOf('tool'))[0].walls!
    s.reviews.drafting.walls.open(s.id, wall, 'once')
    expect(await look()).toBe('outside')
    expect(await look()).toContain('The sandbox stopped it')
  })

  test('what a command wrote against a deny rule is taken back', async () => {
    const s = await startDrafting(files, { permissions: { allow: [], deny: ['Edit(a.txt)'] } })
    expect(await s.work(bash('echo two > a.txt; touch b.txt'))).toMatch(/taken back: a\.txt/)
    expect([await s.work(bash('cat a.txt')), await s.paths()]).toEqual(['one', ['b.txt']])
  })
})

onLinux('runs and checks', () => {
  test('a run goes stale with its reason, and a check runs on what is kept without adding to it', async () => {
    const s = await startDrafting({ 'a.txt': lines('a', 'z'), 'b.txt': 'b\n' })
    await s.work(bash('sed -i s/a/A/\\;s/z/Z/ a.txt'), bash('grep Z a.txt'))
    const last = async () => (await s.runs()).at(-1)
    await s.draft().chooseHunk('a.txt', 1)
    expect(await last()).toMatchObject({ status: 0, current: false, whyStale: expect.stringContaining('dropped') })
    await s.draft().chooseHunk('a.txt', 1, true)
    expect(await last()).toMatchObject({ current: true })
    s.put({ 'b.txt': 'mine\n' })
    expect(await last()).toMatchObject({ current: false, whyStale: 'The project has changed since.' })

    await s.draft().chooseHunk('a.txt', 1)
    const checked = await s.drafts.check(s.draft().id, 'touch junk; cat b.txt; grep Z a.txt')
    expect([checked.ending, checked.output]).toEqual([1, 'mine\n'])
    expect([await last(), await s.paths()]).toMatchObject([{ kind: 'check', status: 1, current: true }, ['a.txt']])
  })

  test('checks from the settings run when a turn ends, unless they just did, and a failure is told', async () => {
    const s = await startDrafting({ 'a.txt': 'a\n' }, { checks: ['test -e b.txt', 'cat missing'] })
    await s.work(write('b.txt', 'b'), bash('test -e b.txt'))
    await s.reviews.drafting.dueChecks.whenDone()
    expect(await s.runs()).toMatchObject([
      { kind: 'command', status: 0 },
      { kind: 'check', command: 'cat missing', status: 1 },
    ])
    await s.turn()
    expect(s.told()).toMatch(/`cat missing` failed[^]*No such file/)
  })

  test('what a command wrote in a lent folder is named, and stays out of the project', async () => {
    const s = await startDrafting({ '.gitignore': 'deps\n', 'deps/old': '' })
    await s.work(bash('touch deps/new lock'))
    expect((await s.drafts.status(s.draft().id)).lent).toEqual([{ folder: 'deps', commands: ['touch deps/new lock'] }])
    await s.draft().decide('accept')
    expect([readdirSync(join(s.root, 'deps')), s.text('lock')]).toEqual([['old'], ''])
  })
})

onLinux('review', () => {
  test('Request changes sends the comments, rejections and rewordings, and the agent goes on from what is kept', async () => {
    const s = await startDrafting({ 'a.txt': lines('a', 'z'), 'b.txt': 'b\n' })
    await s.work(bash('sed -i s/a/A/\\;s/z/Z/ a.txt; echo B > b.txt; echo c > c.txt'))
    const draft = s.draft()
    const ask = async () => {
      const { id, revision } = await draft.summary()
      await s.conversations.sendAfter(s.id, () => s.drafts.requestChanges({ id, revision }))
      await s.idle()
    }
    await expect(ask()).rejects.toThrow('Say what should change')
    await draft.chooseHunk('a.txt', 1)
    await draft.reword('b.txt', 'typed\n')
    await draft.comment('c.txt', { side: 'new', line: 1, text: 'Name it better' })

    s.api.reply(bash('cat a.txt b.txt; mv c.txt better.txt'))
    await ask()
    expect(s.api.requests.at(-2)!.told).toMatch(/^(?=[^]*\+Z)(?=[^]*\+typed)(?=[^]*Name it better)/)
    expect(s.results()[0]).toMatch(/^A[^]*z\r?\ntyped\n/)
    expect([s.draft().id, s.text('b.txt')]).toEqual([draft.id, 'b\n'])
    await draft.decide('accept')
    expect(['a.txt', 'b.txt', 'better.txt'].map(s.text)).toEqual([lines('A', 'z'), 'typed\n', 'c\n'])
  })

  test("the person's changes flow in when a turn starts, merged, and are told", async () => {
    const s = await startDrafting({ 'a.txt': lines('a', 'z') })
    await s.work(read('a.txt'), edit('a.txt', 'a', 'agent'))
    s.put({ 'a.txt': lines('a', 'mine'), 'new.txt': 'also mine\n' })
    expect(await s.work(bash('cat a.txt new.txt'))).toMatch(/^agent[^]*mine\r?\nalso mine$/)
    expect(s.api.requests.at(-2)!.told).toMatch(/a\.txt[^]*\+mine/)
    expect(await s.draft().rows()).toMatchObject([{ path: 'a.txt', counts: { added: 1, removed: 1 } }])
  })

  test('a conflict holds back its own file alone, and can be handed to the agent', async () => {
    const s = await startDrafting({ 'a.txt': 'one\n' })
    await s.work(bash('echo agent > a.txt; echo b > b.txt'))
    const draft = s.draft()
    s.put({ 'a.txt': 'mine\n' })
    await s.reviews.commands['review.list']({ conversation: s.id })
    expect(await draft.rows()).toMatchObject([{ conflict: expect.stringContaining('a.txt') }, { conflict: undefined }])
    await draft.decide('accept')
    expect([s.text('a.txt'), s.text('b.txt'), await s.paths()]).toEqual(['mine\n', 'b\n', ['a.txt']])

    s.api.reply(bash('echo mine >> a.txt'))
    await s.conversations.sendAfter(s.id, () => s.drafts.handOverConflicts(draft.id))
    await s.idle()
    expect(s.api.requests.at(-2)!.told).toMatch(/-one[^]*\+mine/)
    await expect(draft.decide('accept')).rejects.toThrow('Look at a.txt again')
    await draft.tick('a.txt')
    await draft.decide('accept')
    expect(s.text('a.txt')).toBe('agent\nmine\n')
  })

  test('hooks run in the draft, and not again on Apply', async () => {
    const s = await startDrafting(
      {},
      { hooks: { beforeWrite: [], afterWrite: [{ command: 'echo formatted >> "$STET_FILE"' }] } },
    )
    await s.work(write('a.txt', 'a\n'))
    expect(readdirSync(s.root)).toEqual([])
    await s.draft().decide('accept')
    expect(s.text('a.txt')).toBe('a\nformatted\n')
  })
})

onLinux('going back to a message', () => {
  async function twoTurns() {
    const s = await startDrafting({ 'a.txt': lines('a', 'z'), 'b.txt': 'b\n' })
    await s.work(read('a.txt'), edit('a.txt', 'a', 'early'))
    await s.work(edit('a.txt', 'z', 'late'), bash('mv b.txt c.txt'))
    return { ...s, second: (await s.itemsOf('user'))[1].id }
  }

  test('puts the draft back, and the earlier branch keeps it whole', async () => {
    const s = await twoTurns()
    await s.conversations.goBack(s.id, { item: s.second, what: 'both' })
    expect(await s.paths()).toEqual(['a.txt'])
    expect(await s.work(bash('ls; cat a.txt'))).toMatch(/^a.txt\nb.txt\nearly[^]*z$/)

    const [{ abandoned }] = await s.itemsOf('branch')
    await s.drafts.apply(s.drafts.of(abandoned)!.id)
    expect([s.text('a.txt'), readdirSync(s.root)]).toEqual([lines('early', 'late'), ['a.txt', 'c.txt']])
  })

  test('after Apply, takes the files back and opens the draft as it was', async () => {
    const s = await twoTurns()
    await s.draft().decide('accept')
    await s.conversations.goBack(s.id, { item: s.second, what: 'both' })
    expect([s.text('a.txt'), s.text('b.txt'), await s.paths()]).toEqual([lines('a', 'z'), 'b\n', ['a.txt']])
    await s.draft().decide('accept')
    expect(s.text('a.txt')).toBe(lines('early', 'z'))
  })

  test('in the conversation alone, leaves the draft and says so', async () => {
    const s = await twoTurns()
    await s.conversations.goBack(s.id, { item: s.second, what: 'conversation' })
    await s.turn()
    expect([await s.paths(), s.told()]).toEqual([['a.txt', 'c.txt'], expect.stringContaining('in your draft')])
  })
})

onLinux('a contained command outside a draft', () => {
  test('asks nobody, and what it changed waits on a card', async () => {
    const s = await startDrafting({ 'a.txt': 'a\n', 'b.txt': 'b\n' }, { mode: 'review', commands: 'contained' })
    s.api.reply(bash('echo A > a.txt; echo B > b.txt'))
    s.api.reply(bash('cat a.txt b.txt'))
    await s.send('Go')
    const { review } = await s.card()
    expect(s.text('a.txt')).toBe('a\n')
    await driveReview(s.reviews, review).decide('accept', { rejectedFiles: ['b.txt'] })
    await s.idle()
    expect([s.text('a.txt'), s.text('b.txt'), s.results()]).toEqual(['A\n', 'b\n', ['A\nb']])
  })

  test("where edits are accepted, its entry holds its own changes and none of the person's", async () => {
    const s = await startDrafting({ 'a.txt': 'a\n' }, { mode: 'acceptEdits', commands: 'contained' })
    s.api.reply(bash('echo begun; sleep 1; echo A > a.txt'))
    await s.send('Go')
    await expect.poll(() => JSON.stringify(s.events)).toContain('begun\\n')
    s.put({ 'mine.txt': 'mine\n' })
    await s.idle()
    const own = s.workspace.entriesAfter(0, { conversation: s.id })
    expect(own).toMatchObject([{ author: 'command', files: [{ path: 'a.txt' }] }])
    expect(s.text('a.txt')).toBe('A\n')
  })
})
