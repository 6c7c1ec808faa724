import { rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { agentAtWork, edit, read, remove, write } from './agent-at-work'

const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
)
const numbers = (count) => Array.from({ length: count }, (_, at) => `${at + 1}\n`).join('')

test('Read pages through a file, and notes what the lines do not show', async () => {
  const agent = await agentAtWork({
    many: numbers(2500),
    crlf: 'a\r\n',
    empty: '',
    long: '😀'.repeat(2001),
    legacy: Buffer.from([0xe9]),
  })
  const shown = async (...input) => (await agent.call(read(...input))).content
  expect(await shown('many', { limit: 9000 })).toMatch(
    /\n {2}2000\t2000\n\n\[Showing lines 1-2000 of 2500\. Read on with offset 2001\.]$/,
  )
  expect(await shown('many', { offset: 2500 })).toBe('  2500\t2500')
  expect(await shown('many', { offset: 2501 })).toContain('only 2500 lines')
  expect(await shown('crlf')).toMatch(/^ {5}1\ta\n\n\[.*CRLF/)
  expect(await shown('empty')).toBe('[The file is empty.]')
  expect(await shown('long')).toContain(`\t${'😀'.repeat(2000)}… [line cut]`)
  expect(await shown('legacy')).toMatch(/not valid UTF-8.*encoding/)
  expect(await shown('legacy', { encoding: 'koi8-r' })).toContain('\tИ')
  for (const encoding of ['klingon', 'hex', 'base64'])
    expect(await shown('legacy', { encoding })).toContain('not a known encoding')
})

test('images and PDFs go to the model as such, and other binary files are refused', async () => {
  const agent = await agentAtWork({
    'shot.jpg': PNG,
    'cut.png': PNG.subarray(0, 30),
    'a.pdf': '%PDF-1.4\n',
    'a.bin': '\0',
    'wide.txt': Buffer.from('hi', 'utf16le'),
    'broken.ipynb': '{"cells":',
  })
  const [image, cut, pdf, binary, wide, notebook] = await agent.reply(
    ...['shot.jpg', 'cut.png', 'a.pdf', 'a.bin'].map((name) => read(name)),
    read('wide.txt', { encoding: 'utf-16le' }),
    read('broken.ipynb'),
  )
  expect(image.content).toEqual([{ type: 'image', mediaType: 'image/png', data: PNG.toString('base64') }])
  expect(pdf.content).toEqual([{ type: 'pdf', data: btoa('%PDF-1.4\n') }])
  expect([cut.refusal, binary.refusal]).toEqual(['unusable-media', 'binary'])
  expect((await agent.call(remove('a.pdf'))).content).toBe('Deleted a.pdf.')
  expect(wide.content).toContain('1\thi')
  expect(notebook.content).toMatch(/1\t\{"cells":[^]*not a valid notebook/)
})

test('a read outside the project needs a decision', async () => {
  const agent = await agentAtWork({ '../outside.txt': 'far' })
  expect((await agent.call(read('../outside.txt'))).content).toContain('far')
  agent.outside.verdict = { allowed: false, report: 'The person declined.' }
  expect(await agent.call({ name: 'Grep', input: { pattern: 'far', path: '..' } })).toMatchObject({
    isError: true,
    content: 'The person declined.',
  })
  expect(agent.outside.asked).toEqual([join(agent.root, '../outside.txt'), join(agent.root, '..')])
})

test('a Read counts only once its result has been sent, and not after the record is cleared', async () => {
  const agent = await agentAtWork({ 'a.txt': 'a' })
  const [, early] = await agent.reply(read('a.txt'), edit('a.txt', 'a', 'b'))
  expect(early).toMatchObject({ refusal: 'unread', content: expect.stringContaining('same reply') })
  agent.change({ 'a.txt': 'a, by the person' })
  expect((await agent.reply(read('a.txt'), write('a.txt', 'b')))[1].refusal).toBe('stale')
  await agent.reply(read('a.txt'), edit('a.txt', 'a,', 'b,'), read('a.txt'), edit('a.txt', 'b,', 'c,'))
  expect([agent.text('a.txt'), await agent.reads.takeNotices(agent.folder)]).toEqual(['c, by the person', []])
  agent.reads.clear()
  expect((await agent.call(edit('a.txt', 'c', 'd'))).refusal).toBe('unread')
})

test('a change is told once, with its diff, and a long one drops the view', async () => {
  const agent = await agentAtWork({ a: 'one\n', same: 'x', gone: 'x', long: 'x\n' })
  await agent.reply(...['a', 'same', 'gone', 'long'].map((name) => read(name)))
  agent.change({ a: 'two\n', same: 'x', long: numbers(3000) })
  rmSync(join(agent.root, 'gone'))
  expect(await agent.reads.takeNotices(agent.folder)).toEqual(
    expect.arrayContaining([
      { path: 'a', text: expect.stringContaining('-one\n+two') },
      { path: 'gone', text: expect.stringContaining('deleted') },
      { path: 'long', text: expect.stringContaining('Read the file again') },
    ]),
  )
  expect(await agent.reads.takeNotices(agent.folder)).toEqual([])
  expect(['a', 'same', 'gone', 'long'].map(agent.reads.has)).toEqual([true, true, false, false])
  await agent.call(write('a', 'three\n'))
  expect(agent.text('a')).toBe('three\n')
})

test.skipIf(process.platform === 'win32')("a denied file's content never enters a notice", async () => {
  const agent = await agentAtWork({
    '.env': 'SECRET\n',
    linked: 'a\n',
    'dir/a': 'a\n',
    later: 'a\n',
    '../far/a': 'SECRET\n',
  })
  await agent.reply(read('linked'), read('dir/a'), read('later'))
  for (const [name, target] of Object.entries({ linked: '.env', dir: '../far' })) {
    rmSync(join(agent.root, name), { recursive: true })
    symlinkSync(target, join(agent.root, name))
  }
  agent.settings.values.permissions.deny.push('Read(later)')
  agent.change({ later: 'SECRET\n' })
  const notices = await agent.reads.takeNotices(agent.folder)
  expect([notices.length, JSON.stringify(notices).includes('SECRET')]).toEqual([3, false])
})

test('what is merged in while a card waits reaches the agent as a notice', async () => {
  const agent = await agentAtWork({ 'a.txt': numbers(20) }, { mode: 'review' })
  const result = agent.call(read('a.txt'), edit('a.txt', '20', 'twenty'))
  const card = await agent.card()
  agent.change({ 'a.txt': `zero\n${numbers(20)}` })
  await expect(agent.decide(card, 'accept')).rejects.toThrow(/changed since you saw it/)
  await agent.decide(await agent.card(), 'accept')
  expect((await result).isError).toBeUndefined()
  expect(await agent.reads.takeNotices(agent.folder)).toEqual([
    { path: 'a.txt', text: expect.stringContaining('+zero') },
  ])
})

test('an image with a side that the model does not take is refused, in every format', async () => {
  const images = (side) => {
    const number = (method, value, length) => {
      const bytes = Buffer.alloc(length)
      bytes[method](value, 0, length)
      return bytes.toString('latin1')
    }
    const [big, little] = ['writeUIntBE', 'writeUIntLE'].map((method) => number.bind(null, method))
    const thumbnail = '\xff\xe1\0\x0b\xff\xc0\0\x11\x08\xff\xff\xff\xff'
    return [
      `${PNG.toString('latin1', 0, 20)}${big(side, 4)}IEND`,
      `\xff\xd8${thumbnail}\xff\xff\xc4\0\x02\xff\xc2\0\x11\x08\0\x01${big(side, 2)}`,
      `GIF89a\x01\0${little(side, 2)}`,
      `RIFF\0\0\0\0WEBPVP8 \x0a\0\0\0\0\0\0\x9d\x01\x2a\x01\0${little(side | 0xc000, 2)}`,
      `RIFF\0\0\0\0WEBPVP8L\x0a\0\0\0\x2f${little((side - 1) * 2 ** 14 + 2 ** 28, 4)}`,
      `RIFF\0\0\0\0WEBPVP8X\x0a\0\0\0\0\0\0\0\0\0\0${little(side - 1, 3)}`,
    ].map((text) => Buffer.from(text, 'latin1'))
  }
  const files = [...images(8000), ...images(8001), Buffer.from('ffd8ffe00010', 'hex')]
  const agent = await agentAtWork({ ...files })
  const results = await agent.reply(...Object.keys(files).map((name) => read(name)))
  expect(results.map(({ refusal, content }) => refusal ?? content[0].type)).toEqual([
    ...Array(6).fill('image'),
    ...Array(7).fill('unusable-media'),
  ])
})

test('an encoding that leaves the byte order open is taken only where a BOM settles it', async () => {
  const marked = Buffer.from('\ufeffab\n', 'utf16le').swap16()
  const agent = await agentAtWork({ marked, bare: marked.subarray(2) })
  expect((await agent.call(read('marked', { encoding: 'utf-16' }))).content).toContain('1\tab')
  expect((await agent.call(read('bare', { encoding: 'utf-16' }))).refusal).toBe('unknown-encoding')
})

test('Write leaves the bytes of an unchanged line, where the encoding has two ways to write a character', async () => {
  const withLast = (line) => Buffer.from(`\x87\x90\r\n\x81\xe0\r\n${line}`, 'latin1')
  const agent = await agentAtWork({ a: withLast('old\r\n') })
  await agent.call(read('a', { encoding: 'shift_jis' }), write('a', '≒\r\n≒\r\nnew\n'))
  expect(agent.bytes('a')).toEqual(withLast('new\n'))
})

test('a named encoding lapses when another hand adds UTF-8 to a file that was all ASCII', async () => {
  const agent = await agentAtWork({ a: 'cafe\n' })
  await agent.call(read('a', { encoding: 'latin1' }))
  agent.change({ a: 'café\n' })
  expect(await agent.reads.takeNotices(agent.folder)).toEqual([
    { path: 'a', text: expect.stringContaining('Read the file again') },
  ])
  await agent.call(read('a'), edit('a', 'caf', 'là caf'))
  expect(agent.text('a')).toBe('là café\n')
})

test('a path that starts with ~ makes no folder of that name by mistake', async () => {
  const agent = await agentAtWork()
  expect((await agent.call(write('~/.bashrc', 'x'))).refusal).toBe('tilde')
  expect((await agent.call(write('./~/a', 'x'))).content).toContain('Created ~/a')
})
