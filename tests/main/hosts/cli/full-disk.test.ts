import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync } from 'node:fs'
import { describe, expect, onTestFinished, test } from 'vitest'
import { environmentFor, STET_BIN } from '../../../support/stet-process'
import { setUp } from './harness'

/** STET_HOME is a file system of 12 MB, which only the commands of this test see. */
async function setUpSmallDisk() {
  const { root, home, read, sh } = await setUp()
  mkdirSync(home, { recursive: true })
  const script = 'mount -t tmpfs -o size=12m,mode=700 tmpfs "$0" && echo && read _'
  const holder = spawn('unshare', ['--map-root-user', '--mount', 'sh', '-c', script, home])
  onTestFinished(() => void holder.stdin.end())
  await once(holder.stdout, 'data')
  const enter = ['--target', String(holder.pid), '--preserve-credentials', '--user', '--mount']
  const inside = (...words: string[]) =>
    spawnSync('nsenter', [...enter, ...words], { env: environmentFor(home, {}), encoding: 'utf8' })
  return {
    ...{ read, sh },
    stet: (...args: string[]) => inside(process.execPath, STET_BIN, ...args, '--project', root),
    usedKb: () => Number.parseInt(inside('du', '-sk', home).stdout),
    draft: (verb: string, ...args: string[]) =>
      inside(process.execPath, STET_BIN, 'draft', verb, '--project', root, ...args),
    makeRoom: () => expect(inside('mount', '-o', 'remount,size=100m', home).status).toBe(0),
  }
}

describe.runIf(process.platform === 'linux')('on a disk that is too small', () => {
  test("a program's changes wait in the new draft until there is room to store them", async () => {
    const { draft, makeRoom, read, sh } = await setUpSmallDisk()
    const { status, stderr } = draft('run', '--', 'sh', '-c', 'echo two > a.txt; head -c 7000000 /dev/urandom > big')
    expect([status, stderr, read('a.txt')]).toEqual([1, expect.stringContaining('room'), 'one\n'])
    const id = /stays in draft (\w+)/.exec(stderr)![1]
    makeRoom()
    expect(draft('apply', id).status).toBe(0)
    expect([read('a.txt'), sh('wc -c < big')]).toEqual(['two\n', '7000000\n'])
  })

  test.each([
    ['large files', 'for i in 1 2 3 4 5; do head -c 4000000 /dev/urandom > big/$i; done'],
    ['small files', 'head -c 20000000 /dev/urandom | split -b 50000 - big/'],
  ])('%s that history cannot store leave no room used, and the past stays', async (_, script) => {
    const { stet, usedKb, read, sh } = await setUpSmallDisk()
    stet('history')
    sh('echo two > a.txt')
    stet('history')
    sh(`mkdir big; ${script}`)
    expect(stet('history')).toMatchObject({ status: 0, stderr: expect.stringContaining('no room') })
    expect(usedKb()).toBeLessThan(1000)
    sh('rm -r big')
    expect([stet('rewind', '1').status, read('a.txt')]).toEqual([0, 'one\n'])
  })

  test('a project that does not fit is refused with both sizes, and leaves no draft', async () => {
    const { draft, makeRoom, sh } = await setUpSmallDisk()
    sh('head -c 20000000 /dev/zero > big')
    const refused = draft('run', '--', 'echo', 'ran')
    expect(refused).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(/takes 20 MB.* MB free/) })
    makeRoom()
    expect(draft('list', '--json').stdout).toBe('[]\n')
    expect(draft('run', '--', 'wc', '-c', 'big').stdout).toBe('20000000 big\n')
  })

  test('a project that fits only once is refused in the middle of the copy', async () => {
    const { draft, makeRoom, sh } = await setUpSmallDisk()
    sh('for n in 1 2 3 4 5 6 7 8; do head -c 1000000 /dev/urandom > part$n; done')
    const refused = draft('run', '--', 'echo', 'ran')
    expect(refused).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('room') })
    makeRoom()
    expect(draft('run', '--', 'sh', '-c', 'cat part* | cksum').stdout).toBe(sh('cat part* | cksum'))
  })
})
