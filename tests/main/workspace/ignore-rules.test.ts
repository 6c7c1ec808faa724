import { spawnSync } from 'node:child_process'
import { mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { ancestorsOf } from '../../../src/main/history/project-path'
import { Walker } from '../../../src/main/workspace/sweep/walker'
import { scratch } from '../../support/fixtures'
import { writeFiles } from '../../support/scratch'
import { GIT, shell } from './helpers'

/** A repository, and a home folder that both git and Stet take for the user's. */
function repository() {
  const place = scratch()
  onTestFinished(() => void vi.unstubAllEnvs())
  vi.stubEnv('HOME', place.home).stubEnv('GIT_CONFIG_NOSYSTEM', '1')
  vi.stubEnv('XDG_CONFIG_HOME', undefined).stubEnv('GIT_CONFIG_GLOBAL', undefined)
  shell(place, `${GIT} init -q`)
  return place
}

function ignoredByGit(root: string, paths: string[]) {
  const options = { cwd: root, input: paths.map((path) => `./${path}`).join('\0'), encoding: 'utf8' } as const
  const { stdout, stderr } = spawnSync('git', ['check-ignore', '--stdin', '-z'], options)
  expect(stderr).toBe('')
  return paths.filter((path) => stdout.split('\0').includes(`./${path}`))
}

function ignoredByStet(root: string, paths: string[]) {
  const covered = new Set<string>()
  for (const { children, rules, ignoredFolders } of new Walker({ root, ownFolders: [] }).walk()) {
    for (const [path, stats] of children) {
      if (!(stats.isDirectory() ? ignoredFolders.has(path) : rules.ignoresFile(path))) covered.add(path)
    }
  }
  return paths.filter((path) => !covered.has(path))
}

const FOLDERS = ['a', 'b', 'Build', 'a b', 'é']
const FILES = ['x', 'X', 'ab', 'x.log', 'y.LOG', '#x', '!x', 'x ', '[x]', '*', '-', ']', 'x\\y', 'ü', 'É', '1', 'x\ny']
const GLOBS = [
  ...['*', '**', '***', '?', '??', '*.log', '*.*', 'a*', '*b', '*a*b*', 'x**y', 'x?y', 'build', '\\#x', '\\!x', 'x\\ '],
  ...['\\[x]', '\\*', 'x\\\\y', 'x\\', '[a-b]', '[!a]', '[^x]*', '[]]', '[!]]', '[a-]', '[x-a]', '[', '[x', '[\\]x]'],
  ...['[[:digit:]]', '[[:alpha:]-]', '[[:punct:]]*', '[[:no:]x]', '[[]x]', '[ü]*', 'a[/ ]b', '[*-1]'],
]

const oneOf = (values: string[]) => fc.constantFrom(...values)
const folder = fc.array(oneOf(FOLDERS), { maxLength: 3 })
const names = fc.array(fc.oneof(oneOf(FOLDERS), oneOf(FILES), oneOf(GLOBS), oneOf(['*', '**'])), {
  minLength: 1,
  maxLength: 3,
})
const line = fc
  .tuple(oneOf(['', '', '', '!', '!', '/', '!/']), fc.oneof(oneOf(FOLDERS), oneOf(GLOBS), names.map(joined)))
  .chain(([start, glob]) => oneOf(['', '', '', '/', '/', '  ', '/ ', '\r', '\t']).map((end) => start + glob + end))
const ignoreFile = fc
  .tuple(oneOf(['', '\uFEFF']), fc.array(line, { maxLength: 5 }), oneOf(['', '\n']))
  .map(([start, lines, end]) => start + lines.join('\n') + end)

function joined(parts: string[]) {
  return parts.join('/')
}

describe.skipIf(process.platform !== 'linux')('ignore rules', () => {
  test('agree with git on generated trees', { timeout: 120_000 }, () => {
    const { root, home } = repository()
    const tree = fc.record({
      files: fc.array(fc.tuple(folder, oneOf(FILES)), { minLength: 30, maxLength: 40 }),
      nested: fc.array(fc.tuple(fc.array(oneOf(FOLDERS), { maxLength: 2 }), ignoreFile), { minLength: 4 }),
      top: ignoreFile,
      exclude: ignoreFile,
      global: ignoreFile,
      ignoreCase: fc.boolean(),
    })
    const agrees = fc.property(tree, ({ files, nested, top, exclude, global, ignoreCase }) => {
      for (const name of [...FOLDERS, ...FILES]) rmSync(join(root, name), { recursive: true, force: true })
      const paths = files.map(([folders, name]) => joined([...folders, name]))
      writeFiles(home, { '.config/git/ignore': global })
      writeFiles(root, {
        ...Object.fromEntries(paths.map((path) => [path, ''])),
        ...Object.fromEntries(nested.map(([folders, text]) => [joined([...folders, '.gitignore']), text])),
        '.gitignore': top,
        '.git/info/exclude': exclude,
        '.git/config': `[core]\n\tignoreCase = ${ignoreCase}\n`,
      })
      const all = [...new Set(paths.flatMap((path) => [...ancestorsOf(path), path]))]
      expect(ignoredByStet(root, all)).toEqual(ignoredByGit(root, all))
    })
    fc.assert(agrees, { seed: 12, numRuns: 150 })
  })

  test("find the user's excludes as git does, and a worktree's", () => {
    const place = repository()
    const paths = ['default', 'named', 'included', 'local', 'shared']
    const files = Object.fromEntries(paths.map((path) => [path, '']))
    const expectIgnored = (root: string, expected: string[]) =>
      expect([ignoredByStet(root, paths), ignoredByGit(root, paths)]).toEqual([expected, expected])
    const { root, home } = place
    writeFiles(root, files)
    writeFiles(home, { '.config/git/ignore': 'default', 'my #list': 'named', other: 'included', third: 'local' })
    expectIgnored(root, ['default'])

    writeFiles(home, { dotfile: '[Core]\n  excludesFile = "~/my #list" ; mine\n[core "x"]\nexcludesfile = no\n' })
    symlinkSync('dotfile', join(home, '.gitconfig'))
    expectIgnored(root, ['named'])
    writeFiles(home, { dotfile: '[include]\npath = more\n', more: '[core] excludesfile=~/other # mine\r\n' })
    expectIgnored(root, ['included'])

    const worktree = join(home, 'worktree')
    mkdirSync(worktree)
    shell(place, `git config core.excludesFile '~/third'; echo shared > .git/info/exclude`)
    shell(place, `${GIT} commit -q --allow-empty -m one; git worktree add -q "${worktree}"`)
    writeFiles(worktree, files)
    expectIgnored(worktree, ['local', 'shared'])
  })

  test('come to an end on a pattern with many stars', () => {
    const name = 'a'.repeat(200)
    const { root } = scratch({ '.gitignore': `${'*a'.repeat(30)}*b`, [name]: '', [`${name}b`]: '' })
    expect(ignoredByStet(root, [name, `${name}b`])).toEqual([`${name}b`])
  })
})
