import { expect, test } from 'vitest'
import { openTestWorkspace } from '../../support/workspace'
import { listed, shell, textOf } from './helpers'

async function runSeveralSteps(...steps: string[]) {
  const { workspace } = await openTestWorkspace({ a: 'a0\n', b: 'b0\n' })
  const recording = await workspace.startRecording({ author: 'command', label: 'build' }, { background: true })
  const changes = async () => (await workspace.views.ofCommand(recording.run, 8))!
  expect(await changes()).toBeNull()
  for (const step of steps) {
    shell(workspace, step)
    await workspace.sweep()
  }
  await recording.end()
  const { entries } = await changes()
  const revert = (paths?: string[]) => workspace.restore({ kind: 'undo', entries, skipsUndone: true, paths })
  return { workspace, changes, entries, revert, texts: () => textOf(workspace, 'a') + textOf(workspace, 'b') }
}

const STEPS = ['echo a1 > a; echo t > temporary', 'echo a2 > a; echo b2 > b; rm temporary']

test("a command's entries are one list, from each file's first state to its last", async () => {
  const { workspace, changes, entries } = await runSeveralSteps(...STEPS)
  expect(entries).toHaveLength(2)
  expect(await changes()).toEqual(await workspace.views.ofCommand({ ids: entries }, 8))
  expect(await changes()).toMatchObject({
    fileCount: 2,
    files: [
      { path: 'a', entries },
      { path: 'b', entries: [entries[1]] },
    ],
  })
  const diff = JSON.stringify(await workspace.views.diff(entries[1], 'a', [entries[0]]))
  expect(diff.match(/"a\d/g)).toEqual(['"a0', '"a2'])
})

test('it is reverted only once all of it is', async () => {
  const { changes, revert, texts } = await runSeveralSteps(...STEPS)
  await revert(['a'])
  expect([texts(), (await changes()).reverted]).toEqual(['a0\nb2\n', 'partly'])
  await revert()
  expect([texts(), (await changes()).reverted]).toEqual(['a0\nb0\n', 'wholly'])
})

test('the rest is reverted after its last entry was undone alone', async () => {
  const { workspace, changes, entries, revert, texts } = await runSeveralSteps(...STEPS)
  await workspace.restore({ kind: 'undo', entries: [entries[1]] })
  expect([texts(), (await changes()).reverted]).toEqual(['a1\nb0\n', 'partly'])
  expect(listed(await revert())).toHaveLength(2)
  expect([texts(), (await changes()).reverted]).toEqual(['a0\nb0\n', 'wholly'])
})

test('a file that ends as it began is not listed', async () => {
  const { changes } = await runSeveralSteps('echo a1 > a', 'echo a0 > a')
  expect(await changes()).toMatchObject({ fileCount: 0, files: [] })
})
