import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ruleOnCommand } from '../../../src/main/permissions/command-rules'
import { readingPlaceOf } from '../../../src/main/tools/commands/reading-place'
import { resolvePath } from '../../../src/main/workspace/paths'
import { fixedSettings, scratch } from '../../support/fixtures'
import { commitAll, git } from '../../support/git'

function inRepository({ trusted = false, deny = [] } = {}) {
  const { root } = scratch({ 'src/a.txt': 'a', '.env': 'A=1', '.gitignore': '.env' })
  commitAll(root)
  symlinkSync('.env', join(root, 'link'))
  const settings = fixedSettings({ permissions: { allow: ['Bash(npm test *)'], deny } }, { trusted })
  const folder = { resolve: (path) => resolvePath(root, path), locate: (path) => join(root, path) }
  const place = readingPlaceOf(root, folder, settings)
  async function asking(...commands: string[]) {
    const rulings = await Promise.all(commands.map((line) => ruleOnCommand(line, settings.values.permissions, place)))
    return commands.filter((_, index) => rulings[index].kind === 'ask')
  }
  return { root, asking }
}

test('commands that plainly only read do not ask', async () => {
  const { asking } = inRepository()
  const gits = ['git status --short', 'git diff HEAD~1 -- src', 'git --no-pager log --oneline -5', 'git branch -a']
  const others = ['npm test 2>&1 | tail -8', 'ls -la src; wc -l src/*', 'cd . && grep -n a src/a.txt | sort | uniq -c']
  expect(await asking(...gits, ...others)).toEqual([])
})

test('whatever writes, runs a program, or reads what Read could not, asks', async () => {
  const writing = ['git branch new', 'git diff --output=x', 'git stash', 'sort -o x src/a.txt', 'uniq src/a.txt x']
  const running = ['find . -delete', 'find . -exec ls ;', 'git -c core.pager=x log', 'sed -n 1e src/a.txt', './ls']
  const prying = ['cat .env', 'cat link', 'cat .e*', 'cat ../a', 'cat ~/a', 'grep -r A .', 'git show HEAD:.env']
  const all = [...writing, ...running, ...prying, 'PAGER=x git log']
  expect(await inRepository().asking(...all)).toEqual(all)
})

test.each([false, true])('git asks where its configuration names a program, unless trusted: %s', async (trusted) => {
  const { root, asking } = inRepository({ trusted })
  git(root, 'config', 'diff.external', 'false')
  expect(await asking('git diff')).toEqual(trusted ? [] : ['git diff'])
})

test('git asks before it shows contents while a rule denies reading', async () => {
  const { asking } = inRepository({ deny: ['Read(src/a.txt)'] })
  expect(await asking('git log --oneline', 'git log -p', 'git show')).toEqual(['git log -p', 'git show'])
})
