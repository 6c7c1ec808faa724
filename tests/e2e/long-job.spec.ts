import { spawnSync } from 'node:child_process'
import { cpSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { edit, read } from '../support/tool-calls'
import { call, expect, test, thinking } from './fixtures'

const packageFolder = (name: string) => dirname(createRequire(import.meta.url).resolve(`${name}/package.json`))
const NODE_PATH = dirname(packageFolder('tape'))
const TAPE = join(packageFolder('tape'), 'bin/tape')
const PRETTIER = join(packageFolder('prettier'), 'bin/prettier.cjs')

const grep = (pattern: string, path?: string) => call('Grep', { pattern, path, output_mode: 'content' })
const runTests = (files = "'test/*.js'") => call('Bash', { command: `node "${TAPE}" ${files}` })

const UNTIDY_MODULE = `'use strict'
var PREFIXED = /^0(?:x[0-9a-f]+|o[0-7]+|b[0-2]+)$/i
module.exports = function hasRadixPrefix(text){return PREFIXED.test(text)}
`

const NEW_TEST = `test('octal and binary', function (t) {
\tvar argv = parse(['--mode', '0o755', '--mask', '0b101', '--name', '0b102']);
\tt.deepEqual(argv, { mode: 493, mask: 5, name: '0b102', _: [] });
\tt.end();
});

test('already a number'`

test('a long job on a real package ends with its tests passing', async ({ page, stet, api }) => {
  cpSync(packageFolder('minimist'), stet.root, { recursive: true })
  await stet.start({
    files: { 'AGENTS.md': 'Keep to ES5.', '.prettierrc': '{ "useTabs": true, "singleQuote": true }' },
    settings: {
      mode: 'acceptEdits',
      permissions: { allow: ['Bash(node *)'] },
      hooks: { afterWrite: [{ files: 'lib/*.js', command: `node "${PRETTIER}" --write "$STET_FILE"` }] },
    },
    env: { NODE_PATH },
  })
  const transcript = page.getByRole('region', { name: 'Transcript' })

  /** Queues one step, and gives what the agent was told of it. */
  function step(...parts: Parameters<typeof api.reply>) {
    const reply = api.reply(...parts)
    const { id } = parts.at(-1) as { id: string }
    const answer = () => api.requests.find(({ results }) => results.some((result) => result.id === id))!
    return { reply, told: () => answer().told, failed: () => answer().results[0].isError }
  }

  step(thinking('First the lie of the land.'), call('LS', { path: '.' }))
  step(read('package.json'))
  step(call('Glob', { pattern: 'test/*.js' }))
  const search = step(grep('isNumber'))
  step(read('index.js'))
  step(grep('0x', 'test'))
  step(read('test/num.js'))
  const firstRun = step('The tests should pass before I start.', runTests())
  step(edit('test/num.js', "test('already a number'", NEW_TEST))
  const redRun = step(runTests('test/num.js'))
  const formatted = step(call('Write', { file_path: 'lib/radix.js', content: UNTIDY_MODULE }))
  // It names text that only Prettier wrote, with no Read in between.
  step(edit('lib/radix.js', '\treturn PREFIXED.test(text);', '\treturn PREFIXED.test(String(text));'))
  api.fail(529, { retryAfter: 0 })
  step(
    call('MultiEdit', {
      file_path: 'index.js',
      edits: [
        {
          old_string: "'use strict';\n",
          new_string: "'use strict';\n\nvar hasRadixPrefix = require('./lib/radix');\n",
        },
        { old_string: '(/^0x[0-9a-f]+$/i).test(x)', new_string: 'hasRadixPrefix(x)' },
      ],
    }),
  )
  const failingRun = step(runTests())
  step(thinking('0b102 passed for a number.'), grep('PREFIXED', 'lib')).reply.counting(900_000)
  api.reply('Octal and binary are in lib/radix.js. A test fails: the binary pattern lets a 2 through.')
  const forgotten = step(edit('lib/radix.js', 'b[0-2]+', 'b[01]+'))
  step(read('lib/radix.js'))
  step(edit('lib/radix.js', 'b[0-2]+', 'b[01]+'))
  const fixedRun = step(runTests('test/num.js'))
  step(grep('Numeric-looking', 'README.md'))
  step(read('README.md'))
  // Stet's own settings need a decision in every mode, so this call is still waiting when the process is killed.
  const waiting = step(call('Write', { file_path: '.stet/settings.json', content: '{ "effort": "high" }\n' }))

  await stet.send('Teach minimist octal and binary numbers')
  await expect(page.getByText('1 edit waits for you')).toBeVisible({ timeout: 90_000 })

  await test.step('so far', () => {
    expect(api.requests[0].told).toContain('Keep to ES5.')
    expect(search.told()).toContain('function isNumber')
    expect([firstRun, redRun, failingRun, fixedRun].map((run) => run.failed())).toEqual([false, true, true, false])
    expect(failingRun.told()).toMatch(/not ok[^]*NaN/)
    expect(formatted.told()).toMatch(/Changed by .*prettier[^]*lib\/radix\.js[^]*\+\treturn PREFIXED/)
    expect(forgotten.failed()).toBe(true)
  })

  step(read('README.md'))
  step(edit('README.md', 'Numeric-looking arguments', 'Numeric-looking arguments, also after `0x`, `0o` or `0b`,'))
  step(call('Read', { file_path: 'CHANGELOG.md', limit: 12 }))
  step(edit('CHANGELOG.md', '## [v1.2.8]', '## Unreleased\n\n- Parse octal and binary numbers\n\n## [v1.2.8]'))
  step(read('example/parse.js'))
  const example = step(call('Bash', { command: 'node example/parse.js --mode 0o17' }))
  step(grep('hasRadixPrefix'))
  step(call('Glob', { pattern: 'lib/**' }))
  const lastRun = step(runTests())
  const closing = api.reply('Octal and binary numbers parse now, and all tests pass.')

  await stet.restart('SIGKILL')
  await expect(transcript).toContainText('Stet closed before this turn was finished.')
  await expect(page.getByText('1 edit waits for you')).toBeVisible()
  await transcript.getByRole('button', { name: 'Retry' }).click()
  await closing.request

  expect(waiting.told()).toMatch(/not applied, awaiting review/i)
  expect(example.told()).toContain('mode: 15')
  expect(lastRun.failed()).toBe(false)
  expect(api.requests.filter(({ results }) => results.length > 0).length).toBeGreaterThanOrEqual(30)
  expect(stet.read('README.md')).toContain('`0o`')
  expect(stet.read('CHANGELOG.md')).toContain('Unreleased')
  const tests = spawnSync(process.execPath, [TAPE, 'test/*.js'], {
    cwd: stet.root,
    env: { NODE_PATH },
    encoding: 'utf8',
  })
  expect(tests.stdout).toContain('# octal and binary')
  expect(tests.status).toBe(0)
})
