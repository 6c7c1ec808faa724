import { expect, test } from 'vitest'
import { openTestWorkspace } from '../../support/workspace'
import { edit } from '../workspace/helpers'

const DECOMPOSED = 'docs/Éte\u0301.md'.normalize('NFD')
const PATHS = ['Übersicht.md', DECOMPOSED, 'ΟΔΌΣ.txt', 'src/[íd].ts', 'src/i^d.ts', 'Straße 1.md']

test('the filter finds a path whatever the case and the form of its accents', async () => {
  const { workspace } = await openTestWorkspace()
  for (const path of PATHS) await edit(workspace, { '!first.txt': path, [path]: 'text\n' })
  const found = (path: string) =>
    workspace.timeline.entries({ path }, { fileLimit: 1 }).map(({ files }) => files[0].path)

  for (const typed of ['übersicht', 'ÜBERSICHT'.normalize('NFD'), './übersicht.md', 'Übersicht.md ', ' ././Über'])
    expect(found(typed), typed).toEqual(['Übersicht.md'])
  expect(['été', 'οδός', '[ÍD]', '^', 'straße 1'].flatMap(found)).toEqual(PATHS.slice(1))
  expect(['*', 'ü*', 'ü?', 'ü'.repeat(100_000)].flatMap(found)).toEqual([])
  expect(found('./')).toHaveLength(PATHS.length)
})
