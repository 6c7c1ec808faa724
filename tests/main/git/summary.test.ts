import { join } from 'node:path'
import { expect, test } from 'vitest'
import { repositoryToSummarise, summariseGit } from '../../../src/main/git/summary'
import { scratch } from '../../support/fixtures'
import { commitAll, git } from '../../support/git'
import { writeFiles } from '../../support/scratch'

async function summarise(root: string) {
  const repository = await repositoryToSummarise(root, false)
  return repository && summariseGit(repository, { isHidden: (path) => path === '.env' })
}

test('gives the branch and a short status, from the first file to a detached HEAD', async () => {
  const { root } = scratch({ 'app/a': 'a', 'app/.env': 'x', b: 'b', 'built/c': 'c', '.gitignore': 'built\n' })
  const app = join(root, 'app')
  expect(await summarise(app)).toBeUndefined()
  git(root, 'init', '--quiet', '--initial-branch=trunk')
  expect(await summarise(app)).toEqual({ branch: 'trunk (no commits yet)', status: ['?? a'] })
  expect(await summarise(join(root, 'built'))).toBeUndefined()

  commitAll(root)
  expect(await summarise(root)).toEqual({ branch: 'trunk', status: [] })
  git(root, 'checkout', '--quiet', '--detach')
  writeFiles(root, {
    'app/a': 'A',
    b: 'B',
    ...Object.fromEntries([...Array(40).keys()].map((n) => [`app/é ${n}`, ''])),
  })
  const { branch, status } = (await summarise(app))!
  expect(branch).toMatch(/^detached at [0-9a-f]{7}$/)
  expect([status[0], status[1], status.at(-1)]).toEqual([' M a', '?? é 0', 'and 11 more'])
})
