import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { listProjectFiles } from '../../../src/main/tools/search/project-files'
import { agentAtWork, edit, read, remove, write } from './agent-at-work'

const FILES = {
  '../.gitignore': '*.md\n',
  '.gitignore': 'dist/\n*.log\n',
  '.env': 'needle',
  '.github/ci.yml': 'needle',
  'a.md': 'one\r\nNeedle\r\nthree\r\n',
  'dist/out.txt': 'needle',
  'node_modules/x/i.txt': 'needle',
  'private/key.txt': 'needle',
  'src/-a.txt': 'needle\n--files\nneedle',
  'src/b.log': 'needle',
  'src/i.bin': '\0needle',
}

async function searching(files, options = {}) {
  const agent = await agentAtWork(files, {
    settings: { permissions: { allow: [], deny: ['Read(private/)'] } },
    ...options,
  })
  const tool = (name) => async (input) => (await agent.call({ name, input })).content
  return { ...agent, glob: tool('Glob'), grep: tool('Grep'), ls: tool('LS') }
}

test.each([{}, { '.git/HEAD': 'needle' }])('ignore files and deny rules hold, with git files %j', async (git) => {
  const { root, settings, glob, grep, ls } = await searching({
    ...FILES,
    ...git,
    'docs/b.md': 'text',
    'docs/c.log': 'text',
  })
  mkdirSync(join(root, 'empty'))
  const visible = ['.github/ci.yml', '.gitignore', 'a.md', 'docs/b.md', 'src/-a.txt', 'src/i.bin']
  expect((await listProjectFiles({ root, settings })).sort()).toEqual(visible)
  expect(await glob({ pattern: '**' })).toBe(visible.join('\n'))
  expect(await glob({ pattern: '*.log', path: 'src' })).toMatch(/^No files match\.\n.*\n.*Ignored: src\/b\.log\./)
  expect(await grep({ pattern: 'needle', glob: '*' })).toBe('.github/ci.yml\nsrc/-a.txt')
  expect(await ls({ path: '.' })).toMatch(
    /^\.github\/\n\.gitignore\na\.md\ndocs\/\nempty\/\nsrc\/\n\n\[\d ignored or denied/,
  )
  expect(await glob({ pattern: '*.md', path: 'docs' })).toBe('docs/b.md')
  expect(await grep({ pattern: 'text', path: 'docs' })).toBe('docs/b.md')
  expect(await grep({ pattern: 'needle', path: 'dist' })).toBe('dist/out.txt')
  expect(await glob({ pattern: '*', path: 'node_modules/x' })).toBe('node_modules/x/i.txt')
  expect(await grep({ pattern: 'needle', path: '.env' })).toContain('denied')
  expect(await grep({ pattern: 'needle', path: 'private' })).not.toContain('key.txt')
})

test('a search that finds nothing names the ignored and linked folders, which it searches when asked', async () => {
  const { root, grep } = await searching({ '.gitignore': 'dist/*\nvendor/', 'dist/a': 'x1', 'vendor/b/c': 'x2' })
  symlinkSync('vendor', join(root, 'linked'), 'dir')
  expect(await grep({ pattern: 'x\\d' })).toMatch(/Ignored: dist\/, vendor\/\. Symbolic links: linked\./)
  expect(await grep({ pattern: 'x\\d', path: 'dist' })).toBe('dist/a')
  expect(await grep({ pattern: 'x\\d', path: 'linked' })).toBe('vendor/b/c')
})

test('a folder whose name looks like a pattern is found by that name', async () => {
  const { glob, grep } = await searching({ 'app/(shop)/[id]/page.tsx': 'x', 'app/a.js': 'x' })
  expect(await glob({ pattern: 'app/(shop)/[id]/*.tsx' })).toBe('app/(shop)/[id]/page.tsx')
  expect(await grep({ pattern: 'x', glob: 'app/(shop)/**' })).toBe('app/(shop)/[id]/page.tsx')
  expect(await grep({ pattern: 'x', type: 'js' })).toBe('app/a.js')
})

test('a value that comes as text or null is taken, and an unknown field is named', async () => {
  const { grep } = await searching({ a: '1\n2\nx\n4\n5\n' })
  const sent = { pattern: 'X', '-i': 'true', '-A': '1', '-n': false, glob: null, output_mode: 'content' }
  expect(await grep(sent)).toBe('a:x\na-4')
  expect(await grep({ pattern: 'x', colour: true })).toMatch(/^a\n[^]*colour/)
  expect(await grep({ pattern: 'x', '-A': 'many' })).toContain('not valid')
})

test('patterns and modes', async () => {
  const { root, glob, grep, ls } = await searching(FILES)
  expect(await glob({ pattern: '*.{txt,yml}' })).toBe('.github/ci.yml\nsrc/-a.txt')
  expect(await glob({ pattern: join(root, 'src/*.txt') })).toBe('src/-a.txt')
  expect(await glob({ pattern: join(root, '*.txt') })).toMatch(/^No files match\./)
  expect(await glob({ pattern: '../*.md', path: 'src' })).toBe('a.md')
  expect(await grep({ pattern: '^needle$', '-i': true, output_mode: 'count', glob: '!*.yml' })).toBe(
    'a.md:1\nsrc/-a.txt:2',
  )
  expect(await grep({ pattern: 'Needle', output_mode: 'content', '-C': 1 })).toBe(
    'a.md-1-one\na.md:2:Needle\na.md-3-three',
  )
  expect(await grep({ pattern: 'one.*Needle', output_mode: 'content', multiline: true })).toBe(
    'a.md:1:one\na.md:2:Needle',
  )
  expect(await grep({ pattern: '--files', path: 'src/-a.txt', output_mode: 'content' })).toBe('src/-a.txt:2:--files')
  expect(await grep({ pattern: '(' })).toContain('unclosed group')
  expect(await grep({ pattern: 'a', path: '--version' })).toContain('does not exist')
  expect(await ls({ path: 'a.md' })).toContain('not a directory')
})

test('output is capped, and says so', async () => {
  const many = Object.fromEntries(Array.from({ length: 210 }, (_, at) => [`f${at}`, 'hit\nhit\n']))
  const { glob, grep } = await searching({ ...many, long: `wide${'x'.repeat(100_000)}` })
  expect(await glob({ pattern: 'f*' })).toContain('[Showing 200 of 210.')
  expect(await grep({ pattern: 'hit', head_limit: 2 })).toMatch(/^f0\nf1\n\n\[Showing 2 of 210/)
  expect(await grep({ pattern: 'hit', output_mode: 'content' })).toContain(
    'first 200 rows, of 420 matching lines in 210 files',
  )
  expect((await grep({ pattern: 'wide', output_mode: 'content' })).length).toBeLessThan(600)
})

test("a draft's edits are seen by every tool, and stay off the disk", async () => {
  const { call, text, reads, folder, glob, grep, ls } = await searching(
    { a: 'old\n', b: 'old\n', c: 'old\n' },
    { mode: 'draft' },
  )
  await call(read('a'), read('b'), edit('a', 'old', 'new'), remove('b'), write('dir/d', 'x\nnew\n'))
  expect((await call(edit('a', 'new', 'newer'))).content).toContain('in your draft')
  expect((await call(read('a'))).content).toBe('     1\tnewer')
  expect((await call(read('b'))).refusal).toBe('missing')
  expect(await glob({ pattern: '*' })).toBe('a\nc\ndir/d')
  expect([await ls({ path: '.' }), await ls({ path: 'dir' })]).toEqual(['a\nc\ndir/', 'd'])
  expect(await grep({ pattern: 'new|old', output_mode: 'content' })).toBe('a:1:newer\nc:1:old\ndir/d:2:new')
  expect([text('a'), text('b'), await reads.takeNotices(folder)]).toEqual(['old\n', 'old\n', []])
})

test('a search from above the project, or in a copy of it, obeys the rules that are tied to its root', async () => {
  const settings = { permissions: { allow: [], deny: ['Read(config/key.txt)'] } }
  const files = { 'config/key.txt': 'needle', 'config/open.txt': 'needle', '../copy/config/key.txt': 'needle' }
  const { root, glob, grep, ls, call } = await searching(files, { settings })
  const open = join(root, 'config/open.txt')
  expect(await grep({ pattern: 'needle', path: '..', glob: '*.txt', output_mode: 'content' })).toBe(`${open}:1:needle`)
  expect(await glob({ pattern: '*.txt', path: '..' })).toBe(open)
  expect(await ls({ path: '../copy/config' })).not.toContain('key.txt')
  expect((await call(read('../copy/config/key.txt'))).refusal).toBe('denied')
})
