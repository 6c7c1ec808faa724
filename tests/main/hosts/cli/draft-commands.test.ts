import { execFileSync } from 'node:child_process'
import { describe, expect, test } from 'vitest'
import { git } from '../../../support/git'
import { environmentFor, spawnStet, STET_BIN } from '../../../support/stet-process'
import { setUp } from './harness'

describe.runIf(process.platform === 'linux')('stet draft', () => {
  test('list shows a move as both of its ends, oldest draft first', async () => {
    const { stet, makeDraft, drafts } = await setUp()
    expect((await stet(['draft', 'list'])).stdout).toBe('No draft holds a change.\n')
    const [first, second] = [await makeDraft('mv a.txt b.txt'), await makeDraft('touch "$(printf "c\\033")"')]
    expect(await drafts()).toEqual([
      {
        id: first,
        label: "sh -ec 'mv a.txt b.txt'",
        files: [
          { path: 'a.txt', change: 'deleted' },
          { path: 'b.txt', change: 'added' },
        ],
        runs: [{ command: "sh -ec 'mv a.txt b.txt'", status: 0, current: false }],
      },
      expect.objectContaining({ id: second, files: [{ path: 'c\x1b', change: 'added' }] }),
    ])
    expect((await stet(['draft', 'list'])).stdout).toContain('added     c\\x1b\n')
  })

  test.each(['diff gone', 'apply gone', 'drop gone', 'run --draft gone -- true'])(
    '%s names the unknown ID',
    async (line) => {
      const { stet } = await setUp()
      expect(await stet(['draft', ...line.split(' ')])).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('There is no draft gone.'),
      })
    },
  )

  test('apply writes the chosen files as one entry, and the others stay', async () => {
    const { stet, makeDraft, drafts, sh } = await setUp()
    const id = await makeDraft('mkdir src; touch src/b src/c; echo two > a.txt')
    expect(await stet(['draft', 'apply', id, '--file', 'src', '--file', 'typo'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('does not change typo'),
    })
    const { stdout } = await stet(['draft', 'apply', id, '--file', 'src'])
    expect([stdout, sh('ls src; cat a.txt')]).toEqual([expect.stringContaining('still changes 1 file'), 'b\nc\none\n'])
    expect(await drafts()).toMatchObject([{ id, files: [{ path: 'a.txt' }] }])
    await stet(['undo', /stet undo (\d+)/.exec(stdout)![1]])
    expect(sh('ls')).toBe('a.txt\n')
  })

  test('a conflict, a failed check and a stopped one write nothing', async () => {
    const { stet, makeDraft, options, sh } = await setUp()
    const id = await makeDraft('echo two > a.txt; touch b.txt')
    const apply = (check: string) => ['draft', 'apply', id, '--check', check]
    sh('echo mine > a.txt')
    expect(await stet(apply('true'))).toMatchObject({ status: 1, stderr: expect.stringMatching(/conflict.*a\.txt/) })
    sh('echo one > a.txt')
    expect(await stet(apply('cat a.txt; false'))).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^two\n.*did not pass/),
    })
    const { child, printed, ended } = spawnStet(apply('echo ready; sleep 600'), options())
    await expect.poll(() => printed.stderr).toContain('ready')
    child.kill('SIGINT')
    expect([(await ended).status, sh('ls; cat a.txt')]).toEqual([1, 'a.txt\none\n'])

    expect((await stet(apply('touch built'))).status).toBe(0)
    expect(sh('ls')).toBe('a.txt\nb.txt\n')
  })
})

/** For each kind of change: how the project is laid out, and what changes it. */
const KINDS: Record<string, [string, string]> = {
  lines: ['seq 100 > f', 'sed -i "3d;50s/$/x/;98a new" f'],
  'added, deleted and empty files': [
    'echo a > gone; touch empty; echo a > emptied',
    'rm gone empty; : > emptied; mkdir -p d/e; echo b > d/e/new; touch d/blank',
  ],
  'the last line end': [
    'printf a > gains; echo a > loses; printf "a\\nb" > lacks',
    'echo >> gains; printf a > loses; printf "c\\nb" > lacks',
  ],
  'line ends and encodings': [
    'printf "a\\r\\nb\\r\\n" | tee crlf > to-lf; printf "a\\rb\\r" > cr; printf "\\351\\n" > latin; printf "\\357\\273\\277a\\n" > bom',
    'sed -i s/a/é/ crlf cr bom; printf "a\\nb\\n" > to-lf; printf "\\350\\n" >> latin',
  ],
  "lines like a patch's own": [
    'printf -- "-- a/f\\n\\\\\\\\ No newline\\n\\n" > f',
    'printf "++ b/f\\n@@ -1 +1 @@\\n\\n" > f',
  ],
  'binary files': [
    'seq 9000 | gzip -n > changed; printf "\\0a" > gone; echo a > was-text',
    'seq 9001 | gzip -n > changed; rm gone; printf "\\0" | tee new > was-text',
  ],
  modes: [
    'echo a > up; echo b > down; echo c > both; chmod +x down',
    'chmod +x up both; chmod -x down; echo d >> both; echo e > new; chmod +x new',
  ],
  moves: [
    'mkdir d; seq 50 > d/plain; seq 60 > edited; seq 70 > run',
    'mv d e; mv edited moved; echo x >> moved; mv run script; chmod +x script',
  ],
  'moves onto and around each other': [
    'seq 10 > a; seq 20 > b; seq 30 > c; seq 40 > d; seq 50 > e',
    'mv a t; mv b a; mv t b; mv c d; mv e f; echo new > e',
  ],
  links: ['ln -s a turned; ln -s b gone; ln -s c old', 'ln -sfn z turned; rm gone; mv old moved; ln -s "x y" new'],
  'changes of type': [
    'echo a > to-link; ln -s x to-file; echo b > to-folder; mkdir was-folder; echo c > was-folder/f',
    'rm -r to-link to-file to-folder was-folder; ln -s y to-link; echo d > to-file; mkdir to-folder; echo e > to-folder/f; echo f > was-folder',
  ],
  'odd names': [
    'echo a > "a b"; seq 9 > 日本; echo c > "$(printf "\\351")"',
    'echo x | tee -a "a b" "$(printf "\\351")" "$(printf "t\\tn\\nq")" \'q"\\\' ./-dash "end " > /dev/null; mv 日本 "語 b"',
  ],
}

test.runIf(process.platform === 'linux').each(Object.entries(KINDS))(
  'git takes the patch of stet draft diff both ways: %s',
  async (_kind, [layOut, change]) => {
    const { base, root, home, makeDraft, sh } = await setUp({})
    function treeOf(folder: string) {
      git(folder, '--git-dir', `${base}/.git`, 'add', '--all')
      return git(folder, '--git-dir', `${base}/.git`, 'ls-files', '--stage')
    }
    git(base, 'init', '--quiet', '--bare', '.git')
    git(base, '--git-dir', '.git', 'config', 'core.bare', 'false')
    sh(`${layOut}; cp -a . ../wanted; cd ../wanted; ${change}`)
    const [before, wanted] = [treeOf(root), treeOf(`${base}/wanted`)]

    const args = [STET_BIN, 'draft', 'diff', await makeDraft(change)]
    const input = execFileSync(process.execPath, args, { cwd: root, env: environmentFor(home) })
    const env = { ...process.env, GIT_CEILING_DIRECTORIES: base }
    execFileSync('git', ['apply'], { cwd: root, input, env, stdio: 'pipe' })
    expect(treeOf(root)).toBe(wanted)
    execFileSync('git', ['apply', '--reverse'], { cwd: root, input, env, stdio: 'pipe' })
    expect(treeOf(root)).toBe(before)
  },
)

test.runIf(process.platform === 'linux')('stet draft diff names what a patch cannot hold', async () => {
  const { stet, makeDraft } = await setUp()
  const { stdout, stderr } = await stet(['draft', 'diff', await makeDraft('mkdir empty; chmod 600 a.txt')])
  expect([stdout, stderr]).toEqual(['', expect.stringMatching(/lacks a\.txt.*\n.*lacks empty/)])
})
