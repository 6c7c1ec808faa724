import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { writeFiles } from '../../../support/scratch'
import { STET_BIN } from '../../../support/stet-process'
import { edit, read } from '../../../support/tool-calls'
import { setUp } from './harness'

/** A text that only that library has. */
const LIBRARIES = {
  'the AI SDK': 'vercel.ai.error',
  'the MCP client': 'notifications/initialized',
  'the Agent Client Protocol': 'session/request_permission',
  undici: 'UND_ERR_PRX_TLS',
}

const librariesIn = (files: string[]) =>
  Object.keys(LIBRARIES).filter((name) => files.some((file) => readFileSync(file, 'utf8').includes(LIBRARIES[name])))

test('an ordinary turn loads no library for other providers, servers, agents or proxies', async () => {
  const built = join(STET_BIN, '../../out/main')
  const chunks = readdirSync(built).filter((name) => name.endsWith('.cjs'))
  expect(librariesIn(chunks.map((name) => join(built, name)))).toEqual(Object.keys(LIBRARIES))

  const { api, stet, base } = await setUp()
  const lister = `if (require('worker_threads').isMainThread)
    process.on('exit', () => console.log(JSON.stringify(Object.keys(require.cache))))`
  writeFiles(base, { 'list.cjs': lister })
  api.reply(read('a.txt'))
  api.reply(edit('a.txt', 'one', 'two'))
  const NODE_OPTIONS = `--require ${JSON.stringify(join(base, 'list.cjs'))}`
  const { stdout } = await stet(['run', '--mode', 'acceptEdits', 'go'], { NODE_OPTIONS })
  const loaded = JSON.parse(stdout.trimEnd().split('\n').at(-1)!)
  expect(loaded).toContainEqual(expect.stringContaining('anthropic-client'))
  expect(librariesIn(loaded)).toEqual([])
})
