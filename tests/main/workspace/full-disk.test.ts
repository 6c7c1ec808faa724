import { spawnSync } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { describe, expect, onTestFinished, test, type TestContext } from 'vitest'
import { scratch } from '../../support/fixtures'
import { reopenWorkspace } from '../../support/workspace'
import { command, edit, rewind, shell, survey, undo } from './helpers'

const FILL = 'cat /dev/zero >>'

/** Few users may mount a disk, so for the others the test is skipped. */
async function onSmallDisk({ skip }: TestContext, { holdsHistory = false } = {}) {
  const place = scratch()
  const disk = holdsHistory ? place.base : place.root
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=12m', 'tmpfs', disk]).status !== 0) skip()
  onTestFinished(() => void spawnSync('umount', ['-l', disk]))
  mkdirSync(place.root, { recursive: true })
  shell(place, 'mkdir d; echo mine > a; seq 100000 > d/b; seq 3 > z')
  return reopenWorkspace(place)
}

describe.runIf(process.platform === 'linux')('on a disk that a command filled', () => {
  test.for([`echo > a; rm -r d; ${FILL} junk`, `rm d/b; echo > a; ${FILL} z`, `rm -r d; ${FILL} d`])(
    'a rewind takes back: %s',
    async (script, context) => {
      const opened = await onSmallDisk(context)
      const before = survey(opened)
      const entry = await command(opened.workspace, `${script} || true`)
      const filled = survey(opened)
      const rewound = await rewind(opened.workspace, entry)
      expect(survey(opened)).toEqual(before)
      await undo(opened.workspace, rewound)
      expect(survey(opened)).toEqual(filled)
    },
  )

  test.for(['this', 'the next'])('with history on it, %s process can rewind', async (which, context) => {
    const opened = await onSmallDisk(context, { holdsHistory: true })
    const before = survey(opened)
    await opened.workspace.startRecording({ author: 'command', label: 'fill' })
    if (which !== 'this') await opened.close()
    shell(opened, `echo > a; ${FILL} junk || true`)
    const { workspace } = which === 'this' ? opened : await reopenWorkspace(opened)
    await rewind(workspace, { id: 1 })
    expect(survey(opened)).toEqual(before)
  })

  test('with many new files that history has no room for, the rest goes back, and they go when given up', async (context) => {
    const opened = await onSmallDisk(context, { holdsHistory: true })
    const { workspace } = opened
    const before = survey(opened)
    const { id } = await command(workspace, 'echo agent > a; mkdir out; split -b 300000 /dev/urandom out/ || true')
    expect(workspace.status().warnings).toEqual([expect.stringContaining('no room in history')])
    await rewind(workspace, { id })
    expect(shell(opened, 'cat a out/aa | wc -c')).toBe('300005\n')
    await workspace.restore({ kind: 'rewind', entry: id, paths: ['out'], folders: ['out'], discardsUnstored: true })
    await workspace.sweep()
    expect([survey(opened), workspace.status().warnings]).toEqual([before, []])
  })

  test('files that found no room are stored once there is some', async (context) => {
    const opened = await onSmallDisk(context, { holdsHistory: true })
    const { workspace, root } = opened
    await command(workspace, 'head -c 7000000 /dev/urandom > large')
    const before = survey(opened)
    shell(opened, `mount -o remount,size=100m ${dirname(root)}`)
    await rewind(workspace, await command(workspace, 'rm large'))
    expect(survey(opened)).toEqual(before)
  })

  test('an edit, and a rewind that cannot fit, change nothing', async (context) => {
    const opened = await onSmallDisk(context)
    const entry = await command(opened.workspace, `rm d/b; echo > a; ${FILL} junk || true`)
    const filled = survey(opened)
    await expect(edit(opened.workspace, { z: 'z' })).rejects.toThrow('no room left on the disk. Nothing was changed.')
    await expect(rewind(opened.workspace, entry, ['a', 'd/b'])).rejects.toThrow('no room left on the disk')
    expect(survey(opened)).toEqual(filled)
  })
})
