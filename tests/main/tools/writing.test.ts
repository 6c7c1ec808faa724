import { chmodSync, existsSync, linkSync, lstatSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import iconv from 'iconv-lite'
import { expect, test } from 'vitest'
import { driveReview } from '../../support/review-driver'
import { agentAtWork, edit, move, read, remove, write } from './agent-at-work'

const onWindows = process.platform === 'win32'

test('files as people save them are read and edited like clean ones', async () => {
  const saved = {
    'clean.txt': (text) => Buffer.from(text),
    'windows.txt': (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
    'bom.txt': (text) => Buffer.from(`\ufeff${text}`),
    'le.txt': (text) => iconv.encode(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf-16le'),
    'be.txt': (text) => iconv.encode(`\ufeff${text}`, 'utf-16be'),
    "-odd  $name's [1] ñ 猫.txt": (text) => Buffer.from(text.trimEnd()),
  }
  const agent = await agentAtWork()
  for (const [name, save] of Object.entries(saved)) {
    agent.change({ [name]: save('név = 猫\nשלום 😀\n') })
    expect((await agent.call(read(name))).content).toMatch(/^ {5}1\tnév = 猫\n {5}2\tשלום 😀($|\n\n\[)/)
    const { content } = await agent.call(edit(name, '猫\nשלום', '犬\nnew\nשלום'))
    expect(content).toBe(`Edited ${name}: 1 replacement, at line 1.\n\n     1\tnév = 犬\n     2\tnew\n     3\tשלום 😀`)
    expect(agent.bytes(name)).toEqual(save('név = 犬\nnew\nשלום 😀\n'))
  }
})

test('a large file is edited, and its miss diagnosed, like a small one', async () => {
  const lines = Array.from({ length: 30_000 }, (_, at) => `\tvalue ${at} = “x”`)
  const agent = await agentAtWork({ 'lf.txt': lines.join('\n'), 'crlf.txt': lines.join('\r\n') })
  await agent.call(read('lf.txt', { limit: 1 }), read('crlf.txt', { limit: 1 }))
  expect((await agent.call(edit('lf.txt', 'value 20000 =', 'v ='))).content).toContain(' 20001\t\tv = “x”')
  expect((await agent.call(edit('lf.txt', '  value 9 =', 'v'))).content).toContain('tabs against spaces')
  expect((await agent.call(edit('crlf.txt', '"x"', '"y"', { replace_all: true }))).content).toMatch(
    /30000 replacements.*curly/,
  )
  expect(agent.text('crlf.txt') === lines.join('\r\n').replaceAll('x', 'y')).toBe(true)
})

test('Write keeps the encoding and one BOM, and says when line ends change', async () => {
  const agent = await agentAtWork({
    'a.ini': iconv.encode('\ufeffa\r\n', 'utf-16be'),
    'b.txt': Buffer.from('caf\xe9', 'latin1'),
  })
  expect((await agent.call(read('a.ini'), write('a.ini', '\ufeffb\n'))).content).toMatch(/were CRLF, and you sent LF/)
  expect(agent.bytes('a.ini')).toEqual(iconv.encode('\ufeffb\n', 'utf-16be'))

  expect((await agent.call(read('b.txt'), write('b.txt', 'tea'))).refusal).toBe('needs-encoding')
  expect((await agent.call(read('b.txt', { encoding: 'windows-1252' }), write('b.txt', '茶'))).refusal).toBe(
    'cannot-hold',
  )
  await agent.call(write('b.txt', 'thé'), read('b.txt'), edit('b.txt', 'é', 'é €'))
  expect(agent.bytes('b.txt')).toEqual(Buffer.from('th\xe9 \x80', 'latin1'))
})

test('an empty old_string creates a file or fills a blank one', async () => {
  const agent = await agentAtWork({ 'blank.txt': '\ufeff \r\n' })
  await agent.call(edit('deep/er/new.txt', '', 'a\r\n'), edit('deep/er/new.txt', 'a', 'b'))
  await agent.call(read('blank.txt'), edit('blank.txt', '', 'a\nb\n'))
  expect([agent.text('deep/er/new.txt'), agent.text('blank.txt')]).toEqual(['b\r\n', '\ufeffa\r\nb\r\n'])
})

test('MultiEdit says which edit failed, and applies none', async () => {
  const agent = await agentAtWork({ 'a.txt': 'a b\n' })
  const edits = [
    { old_string: 'a', new_string: 'x' },
    { old_string: 'c', new_string: 'y' },
  ]
  const { content } = await agent.call(read('a.txt'), { name: 'MultiEdit', input: { file_path: 'a.txt', edits } })
  expect([content, agent.text('a.txt')]).toEqual([expect.stringMatching(/^Edit 2 of 2 failed/), 'a b\n'])
})

test('blanks are trimmed where .editorconfig or else the setting asks', async () => {
  const editorconfig =
    'root = true\n[*.{c,md}]\ntrim_trailing_whitespace = true\n[*.keep]\ntrim_trailing_whitespace = false\n'
  const agent = await agentAtWork({ '.editorconfig': editorconfig, 'old.c': 'a \nb\n' })
  const written = async (name) => (await agent.call(write(name, 'x \n')), agent.text(name))
  await agent.call(read('old.c'), edit('old.c', 'b', 'c '))
  expect([agent.text('old.c'), await written('a.c'), await written('a.md'), await written('a.txt')]).toEqual([
    'a \nc\n',
    'x\n',
    'x \n',
    'x \n',
  ])
  agent.settings.values.trimTrailingWhitespace = true
  expect([await written('b.txt'), await written('b.keep'), await written('b.patch')]).toEqual(['x\n', 'x \n', 'x \n'])
})

test('NotebookEdit names the cell that it touched', async () => {
  const agent = await agentAtWork({
    'n.ipynb': '{"cells": [], "nbformat": 4, "nbformat_minor": 4}',
    'a.json': '{"cells": []}',
  })
  const cell = (notebook_path) => ({
    name: 'NotebookEdit',
    input: { notebook_path, cell_id: 'cell-0', new_source: 'go()' },
  })
  expect((await agent.call(cell('n.ipynb'))).refusal).toBe('unread')
  expect((await agent.call(read('n.ipynb'), cell('n.ipynb'))).content).toContain('cell cell-0 was appended')
  expect((await agent.call(read('n.ipynb'))).content).toBe('<cell id="cell-0" type="code">\ngo()\n</cell>')
  expect((await agent.call(read('a.json'), cell('a.json'))).refusal).toBe('not-a-notebook')
})

test('Move never overwrites and carries the read along, and Delete takes a binary file unread', async () => {
  const agent = await agentAtWork({ 'a.txt': 'a', 'b.txt': 'b', 'i.bin': '\0\u0001', 'dir/c': '' })
  const refused = [
    move('a.txt', 'b.txt'),
    move('a.txt', './a.txt'),
    move('a.txt', 'dir'),
    move('dir', 'x'),
    remove('dir'),
    move('a.txt', '.env'),
  ]
  const reasons = []
  for (const call of refused) reasons.push((await agent.call(call)).refusal)
  expect(reasons).toEqual(['exists', 'exists', 'folder', 'folder', 'folder', 'denied'])

  await agent.call(read('a.txt'), move('a.txt', 'new/c.txt'), edit('new/c.txt', 'a', 'c'), move('i.bin', 'j.bin'))
  expect([agent.text('new/c.txt'), agent.text('j.bin')]).toEqual(['c', '\0\u0001'])
  await agent.call(remove('j.bin'), remove('new/c.txt'))
  expect(['a.txt', 'i.bin', 'j.bin', 'new/c.txt'].filter((name) => existsSync(join(agent.root, name)))).toEqual([])
  expect(await agent.reads.takeNotices(agent.folder)).toEqual([])
})

test.skipIf(onWindows)('links and modes survive an edit, and are never destroyed by Delete or Move', async () => {
  const agent = await agentAtWork({ 'real.sh': 'a', 'run.sh': 'a' })
  const at = (name) => join(agent.root, name)
  symlinkSync('real.sh', at('soft'))
  symlinkSync('nothing', at('dangling'))
  linkSync(at('real.sh'), at('hard'))
  chmodSync(at('run.sh'), 0o751)

  await agent.call(read('soft'), edit('soft', 'a', 'b'))
  const reasons = []
  for (const call of [
    remove('soft'),
    move('soft', 'x'),
    remove('dangling'),
    move('run.sh', 'dangling'),
    move('hard', 'x'),
  ]) {
    reasons.push((await agent.call(call)).refusal)
  }
  expect(reasons).toEqual(['symlink', 'symlink', 'symlink', 'symlink', 'hard-link'])
  expect([agent.text('real.sh'), agent.text('hard'), lstatSync(at('soft')).isSymbolicLink()]).toEqual(['b', 'b', true])
  await agent.call(move('run.sh', 'bin/run'))
  expect(statSync(at('bin/run')).mode & 0o777).toBe(0o751)
})

test('after a partial accept the result counts what was written, not what was proposed', async () => {
  const agent = await agentAtWork({ a: `old\n${'same\n'.repeat(20)}old\n` }, { mode: 'review' })
  const result = agent.call(read('a'), edit('a', 'old', 'new', { replace_all: true }))
  const review = driveReview(agent.reviews, (await agent.card()).review)
  await review.chooseHunk('a', 1)
  await review.decide('accept')
  expect((await result).content).toMatch(/^This was written, but not as you proposed[^]*rejected 1 of 2 hunks/)
  expect((await result).content).not.toContain('2 replacements')
})
