// What Stet adds to a turn, timed from outside the command line.
import { lstatSync, mkdirSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'vitest'
import { writeFiles } from '../support/scratch'
import { call } from '../support/scripted-api'
import { runStet } from '../support/stet-process'
import { bash, edit } from '../support/tool-calls'
import { sampleProject, source } from './sample-project'
import { timeRun } from './timed-run'
import { median, printMedians, timed } from './timing'

const ON_PROJECT = ['--mode', 'acceptEdits', '--allow', 'Bash']
const IN_DRAFT = ['--mode', 'draft']

const commands = (count: number) => Array.from({ length: count }, (_, index) => bash(`echo ${index} >> log.txt`))

function edits(lines: number, count: number) {
  const [file_path, middle] = [`long${lines}.ts`, lines >> 1]
  const renames = Array.from({ length: count }, (_, i) => edit(file_path, `value_0_${middle + i} =`, `renamed${i} =`))
  return [[call('Read', { file_path, offset: middle, limit: 40 })], renames]
}

function editing() {
  const [[readShort, short], [readLong, long]] = [edits(300, 31), edits(100_000, 7)]
  return { readShort, short, readLong, long }
}

function projectToEdit() {
  const place = sampleProject(10_000)
  writeFiles(place.root, { 'long300.ts': source(300, 0), 'long100000.ts': source(100_000, 0) })
  return place
}

function withNewHome({ root, base }: { root: string; base: string }, round: number) {
  const home = join(base, `home${round}`)
  mkdirSync(home)
  return { root, home }
}

const diskMbOf = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).reduce(
    (sum, path) => sum + (lstatSync(join(folder, path)).blocks * 512) / 1e6,
    0,
  )

test('a turn on the project', { timeout: 3_600_000 }, async () => {
  const project = projectToEdit()
  project.commitAll()
  await printMedians(async (round) => {
    const place = withNewHome(project, round)
    const first = await timeRun(place, ON_PROJECT, { command: commands(1) })
    const next = await timeRun(place, ON_PROJECT, { command: commands(7), ...editing() })
    project.git('checkout', '-q', '.')
    return {
      'start, ms': next.startMs,
      'first command in a new project, ms': first.msOf('command')[0],
      'command, ms': median(next.msOf('command')),
      'edit of 300 lines, ms': median(next.msOf('short')),
      'edit of 100,000 lines, ms': median(next.msOf('long')),
      'peak memory, MB': next.peakMb,
    }
  })
})

test('a turn in a draft', { timeout: 3_600_000 }, async () => {
  const project = projectToEdit()
  for (let index = 0; index < 20_000; index++)
    writeFiles(project.root, { [`node_modules/p${index % 500}/f${index}.js`]: source(2, index) })
  writeFiles(project.root, { '.gitignore': 'node_modules\n' })
  project.commitAll()
  await printMedians(async (round) => {
    const place = withNewHome(project, round)
    const tree = join(project.base, `tree${round}`)
    const gitMs = await timed(() => project.git('worktree', 'add', '-q', tree))
    project.flush()
    const first = await timeRun(place, IN_DRAFT, { first: commands(1), command: commands(7), ...editing() })
    const [{ id }] = JSON.parse((await runStet(['draft', 'list', '--json'], { ...place, cwd: place.root })).stdout)
    await runStet(['draft', 'drop', id], { ...place, cwd: place.root })
    const next = await timeRun(place, IN_DRAFT, { first: commands(1) })
    const [firstMs, nextMs] = [first, next].map(({ startMs, msOf }) => startMs + msOf('first')[0])
    return {
      'git worktree add, ms': gitMs,
      'first draft, ms': firstMs,
      'first draft ÷ git': firstMs / gitMs,
      'next draft, ms': nextMs,
      'next draft ÷ git': nextMs / gitMs,
      'contained command, ms': median(first.msOf('command')),
      'edit of 300 lines, ms': median(first.msOf('short')),
      'edit of 100,000 lines, ms': median(first.msOf('long')),
      "disk for git's worktree, MB": diskMbOf(tree),
      'disk for the draft and history, MB': diskMbOf(place.home),
    }
  })
})
