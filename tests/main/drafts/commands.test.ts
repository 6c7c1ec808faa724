import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { scratch } from '../../support/fixtures'
import { writeFiles } from '../../support/scratch'
import { isLinux, wasKilled } from '../../support/system'
import child from './child?modulePath'
import { NONE, openFolders, reopenFolders, runIn } from './helpers'

const FILES = { 'a.txt': 'a', '.env': 'walrus', 'node_modules/dep/index.js': 'dep', 'node_modules/other/o.js': 'o' }

afterEach(() => void vi.unstubAllEnvs())

describe.each(isLinux ? ['overlay', 'own-path', 'none'] : ['none'])('in a sandbox of the kind %s', (kind) => {
  test("commands see lent folders, the draft's versions in them, and the project's installs", async () => {
    vi.stubEnv('STET_SANDBOX', kind)
    const { root, folders, held } = await openFolders(FILES)
    const copy = await folders.open('one', { states: NONE })
    expect([copy.sandbox.kind, copy.isContained]).toEqual([kind, kind !== 'none'])
    const look = () => runIn(copy, 'cat node_modules/*/*.js')
    expect(await look()).toBe('depo')
    expect(await runIn(copy, 'cat .env; echo b > a.txt')).not.toContain('walrus')
    expect(await copy.collect('test')).toMatchObject({ changes: [{ path: 'a.txt' }], leftovers: [] })

    const [path, after] = ['node_modules/dep/index.js', await held('mine')]
    await copy.write([{ path, after }], new Map())
    expect(await look()).toBe('mineo')
    await copy.update(new Map([[path, after]]))
    expect(await look()).toBe('mineo')
    expect(await copy.collect('test')).toMatchObject({ changes: [], leftovers: [] })

    await copy.update(NONE)
    expect(await look()).toBe('depo')
    writeFiles(root, { 'node_modules/third/t.js': 't' })
    await copy.update(NONE)
    expect(await look()).toBe('depot')
    await folders.finish('one')
    expect([readFileSync(join(root, 'a.txt'), 'utf8'), readFileSync(join(root, path), 'utf8')]).toEqual(['a', 'dep'])
  })
})

test.runIf(isLinux)('a layer lasts as long as its draft', async () => {
  const { folders } = await openFolders(FILES)
  const first = await folders.open('one', { states: NONE })
  await runIn(first, 'printf warm > node_modules/cache')
  expect(await first.sandbox.writtenLayers()).toEqual(['node_modules'])
  await first.close()
  expect(await runIn(await folders.open('one', { states: NONE }), 'cat node_modules/cache')).toBe('warm')
  await folders.finish('one')
  expect(await runIn(await folders.open('two', { states: NONE }), 'ls node_modules')).toBe('dep\nother\n')
})

test("a killed process's draft offers what it had not collected, with the right before", async () => {
  const place = scratch({ 'a.txt': 'first' })
  expect(spawnSync(process.execPath, [child, place.root, place.home], { encoding: 'utf8' })).toSatisfy(wasKilled)
  writeFiles(place.root, { 'a.txt': 'the person' })
  const { folders, textOf } = await reopenFolders(place)
  expect(folders.interrupted()).toEqual(['killed'])
  const sides: unknown[] = []
  await folders.open('killed', {
    states: NONE,
    async recover({ collect }) {
      for (const { before, after } of (await collect('test')).changes)
        sides.push(await textOf(before), await textOf(after))
      return NONE
    },
  })
  expect(sides).toEqual(['first', 'command'])
  expect(folders.interrupted()).toEqual([])
})
