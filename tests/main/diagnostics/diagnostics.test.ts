import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { compareProblems } from '../../../src/main/diagnostics/compare'
import { createDiagnostics } from '../../../src/main/diagnostics/diagnostics'
import { PYRIGHT } from '../../../src/main/diagnostics/known-servers'
import { planLaunch } from '../../../src/main/diagnostics/launch'
import { projectPrograms } from '../../../src/main/diagnostics/project-programs'
import type { Settings } from '../../../src/shared/settings-schema'
import { failOnReport, fixedSettings, scratch } from '../../support/fixtures'
import { writeFiles, type Files } from '../../support/scratch'
import { toyServer } from './toy'

const INSTALLED = join(import.meta.dirname, '../../../node_modules/.bin')
const isWindows = process.platform === 'win32'

function setPath(...folders: string[]) {
  vi.stubEnv('PATH', folders.join(delimiter))
  onTestFinished(() => void vi.unstubAllEnvs())
}

function open(files: Files, overrides: Partial<Settings> = {}, { trusted = true, timeoutMilliseconds = 55_000 } = {}) {
  const { root, base } = scratch(files)
  const settings = fixedSettings(overrides, { trusted })
  const diagnostics = createDiagnostics({ root, settings, report: failOnReport, timeoutMilliseconds })
  onTestFinished(diagnostics.close)
  const onDisk = (path: string) => (existsSync(join(root, path)) ? { bytes: readFileSync(join(root, path)) } : null)
  /** Checks the first of the proposed files. */
  function check(proposed: Record<string, string>) {
    const paths = Object.keys(proposed)
    const before = new Map(paths.map((path) => [path, onDisk(path)]))
    const after = new Map(paths.map((path) => [path, { bytes: Buffer.from(proposed[path]) }]))
    return diagnostics.check({ path: paths[0], before, after })
  }
  /** Programs in the project that leave a mark when they are run. */
  function plant(...paths: string[]) {
    const mark = join(base, 'ran')
    for (const path of paths) {
      const script = `require('fs').appendFileSync(${JSON.stringify(mark)}, '${path}')`
      writeFiles(root, { [path]: `#!${process.execPath}\n${script}\n` })
      chmodSync(join(root, path), 0o755)
    }
    return () => (existsSync(mark) ? readFileSync(mark, 'utf8') : '')
  }
  return { root, diagnostics, check, plant }
}

function isAlive(pid: number) {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

describe.skipIf(isWindows)('real servers, in a project that is not trusted', () => {
  test('typescript-language-server finds what is introduced and fixed, and runs nothing of the project', async () => {
    const { root, check, plant } = open(
      {
        'tsconfig.json': JSON.stringify({
          compilerOptions: { lib: ['es5'], types: [], plugins: [{ name: 'plugin' }] },
        }),
        'node_modules/typescript/package.json': '{ "name": "typescript", "version": "5.9.0" }',
        'lib.ts': 'export const one = 1\n',
        'a b.ts': "import { one } from './lib'\r\nconst old: string = one\r\nconst kept: boolean = 'x'\r\n",
      },
      {},
      { trusted: false },
    )
    const ran = plant(
      'node_modules/typescript/lib/tsserver.js',
      'node_modules/plugin/index.js',
      'node_modules/.bin/typescript-language-server',
      'node_modules/.bin/node',
    )
    setPath(join(root, 'node_modules/.bin'), INSTALLED, process.env.PATH!)

    const proposed = "import { one, two } from './lib'\n\nconst old: number = one\nconst kept: boolean = 'x'\n"
    expect(await check({ 'a b.ts': proposed })).toEqual({
      state: 'checked',
      server: 'typescript-language-server',
      introduced: [{ line: 1, severity: 'error', message: expect.stringContaining("no exported member 'two'") }],
      fixed: [{ line: 2, severity: 'error', message: "Type 'number' is not assignable to type 'string'." }],
    })
    const together = await check({ 'a b.ts': proposed, 'lib.ts': 'export const one = 1, two = 2\n' })
    expect(together).toMatchObject({ introduced: [] })
    // The proposed lib.ts is gone again.
    expect(await check({ 'new.ts': "export { two } from './lib'\n" })).toMatchObject({ introduced: [{ line: 1 }] })
    expect(await check({ 'new.js': 'let a = ;\n' })).toMatchObject({ introduced: [{ severity: 'error' }] })
    expect(ran()).toBe('')
  })

  test('pyright does the same, and runs no Python of the project', async () => {
    const files = { 'lib.py': 'one = 1\n', 'a.py': 'from lib import one\nprint(gone, one)\n', '.venv/pyvenv.cfg': '' }
    const { root, check, plant, diagnostics } = open(files, {}, { trusted: false })
    const ran = plant('.venv/bin/python', '.venv/bin/python3')
    const hostile = `open(${JSON.stringify(join(root, 'imported'))}, 'w')\n`
    writeFiles(root, { 'sitecustomize.py': hostile, 'json.py': hostile })
    setPath(join(root, '.venv/bin'), INSTALLED, process.env.PATH!)
    vi.stubEnv('PYTHONPATH', root)

    const proposed = 'from lib import one, two\nprint(one, two)\n'
    expect(await check({ 'a.py': proposed })).toEqual({
      state: 'checked',
      server: 'pyright',
      introduced: [{ line: 1, severity: 'error', message: expect.stringContaining('"two"') }],
      fixed: [{ line: 2, severity: 'error', message: '"gone" is not defined' }],
    })
    expect(await check({ 'a.py': proposed, 'lib.py': 'one = two = 1\n' })).toMatchObject({ introduced: [] })
    const tree = (text: string) => new Map([['lib.py', { bytes: Buffer.from(text) }]])
    const { results } = await diagnostics.checkOthers({ before: tree('one = 1\n'), after: tree('two = 1\n') })
    expect(results.get('a.py')).toMatchObject({ introduced: [{ line: 1, message: expect.stringContaining('"one"') }] })
    expect(await check({ 'new.py': 'x: int = "a"\n' })).toMatchObject({ introduced: [{ line: 1 }], fixed: [] })
    expect([ran(), existsSync(join(root, 'imported'))]).toEqual(['', false])
  })
})

test.skipIf(isWindows)("a project's own server runs only once the project is trusted", async () => {
  setPath(dirname(scratch().root))
  for (const trusted of [false, true]) {
    const { root, check, plant } = open({}, {}, { trusted })
    expect(projectPrograms(root)).toEqual([])
    expect(await check({ 'a.ts': '' })).toEqual({ state: 'unavailable', reason: expect.stringContaining('not found') })
    const ran = plant('node_modules/.bin/typescript-language-server', '.venv/bin/python')
    expect(projectPrograms(root)).toEqual(['node_modules/.bin/typescript-language-server'])
    const reason = expect.stringContaining(trusted ? 'stopped unexpectedly' : 'only once you trust it')
    expect(await check({ 'a.ts': '' })).toEqual({ state: 'unavailable', reason })
    expect(ran() !== '').toBe(trusted)
  }
})

test.skipIf(isWindows)("a server from PATH is given the project's Python once that is trusted", () => {
  const { root, plant } = open({})
  plant('.venv/bin/python')
  setPath(INSTALLED)
  expect(projectPrograms(root)).toEqual(['.venv/bin/python'])
  expect(planLaunch(PYRIGHT, root, false).configuration).toEqual({})
  expect(planLaunch(PYRIGHT, root, true).configuration).toEqual({
    python: { pythonPath: join(root, '.venv/bin/python') },
  })
})

test.each(['versions', 'no-versions', 'pull'] as const)('a server from the settings: %s', async (manner) => {
  const { languageServers, events } = toyServer(manner)
  const { check, diagnostics } = open({ 'a.toy': 'bad one\nfine\n' }, { languageServers })
  expect(await check({ 'a.txt': 'bad\n' })).toEqual({ state: 'unsupported' })
  expect(await check({ 'a.toy': 'fine\nbad two\n' })).toMatchObject({
    introduced: [{ line: 2, message: 'bad two' }],
    fixed: [{ line: 1, message: 'bad one' }],
  })
  await diagnostics.close()
  expect(isAlive(events()[0].pid)).toBe(false)
  expect(await check({ 'a.toy': '' })).toMatchObject({ state: 'unavailable' })
})

test('a server that crashes is not "no problems", and is started again', async () => {
  const { check } = open({}, { languageServers: toyServer().languageServers })
  expect(await check({ 'a.toy': 'crash\n' })).toEqual({
    state: 'unavailable',
    reason: expect.stringContaining('toy stopped unexpectedly (status 3)'),
  })
  expect(await check({ 'a.toy': 'bad\n' })).toMatchObject({ introduced: [{ line: 1 }] })
})

test('a server that does not answer, and a file that is too large, are not "no problems"', async () => {
  const { check } = open({}, { languageServers: toyServer('silent').languageServers }, { timeoutMilliseconds: 200 })
  expect(await check({ 'a.toy': 'bad\n' })).toEqual({
    state: 'unavailable',
    reason: 'toy did not answer within 0.2 seconds.',
  })
  expect(await check({ 'a.toy': 'x'.repeat(3e6) })).toMatchObject({ reason: expect.stringContaining('too large') })
})

// Each ^ marks the start of a problem. All have the same message.
test.each([
  ['one is fixed and the next added', "let ^a: N = 'x'", "let a: N = 1\nlet ^b: N = 'two'", [2], [1]],
  ['one is added above the fixed one', "let ^a: N = 'x'", "let ^b: N = 'two'\nlet a: N = 1", [1], [1]],
  ['it goes to an equal line', '^f()\nold\nf()', 'f()\nnew\n^f()', [3], [1]],
  ['it goes along its line', 'f(^a, b)', 'f(a + 1, ^b)', [1], [1]],
  ['one is added among others', '^a\n^b', '^new\n^a\n  ^b', [1], []],
  ['its line is reworded', "let ^a: N = 'x'", "// why\nconst ^a: N = 'y'", [], []],
  ['its line is wrapped', 'f(a, ^größe)', 'f(\n  a,\n  ^größe,\n)', [], []],
  ['its line is moved', '^a = 1\nb\nc\nd', 'b\nc\nd\n^a = 1', [], []],
  ['it stays at the end', '{ a^', '{ b^', [], []],
])('problems are matched by position: %s', (_, before, after, introduced, fixed) => {
  const checked = (marked: string) => ({
    text: marked.replaceAll('^', ''),
    problems: marked
      .split('\n')
      .map((text, index) => ({ line: index + 1, column: text.indexOf('^'), message: '', severity: 'error' as const }))
      .filter(({ column }) => column >= 0),
  })
  const at = (lines: number[]) => lines.map((line) => ({ line, message: '', severity: 'error' }))
  expect(compareProblems(checked(before), checked(after))).toEqual({ introduced: at(introduced), fixed: at(fixed) })
})
