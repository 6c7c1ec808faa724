import { execFileSync } from 'node:child_process'
import { onTestFinished } from 'vitest'
import { makeScratch, writeFiles } from '../support/scratch'

/** Multiplies each project's size: below 1 for a quick look, and 10 for ten times the files. */
export const SCALE = Number(process.env.STET_BENCH_SCALE ?? 1)
const REMOVAL_MS = 600_000

export const source = (lines: number, salt: number) =>
  Array.from(
    { length: lines },
    (_, i) => `export const value_${salt}_${i} = compute(${i}, 'item ${(i * 7919) % 1000}')\n`,
  ).join('')

export const pathOf = (index: number) => `src/m${index % 97}/d${index % 13}/f${index}.ts`

/** Flushed, so that writing it out is not counted against whoever is measured first. */
export function sampleProject(fullCount: number, lines = 40) {
  const place = makeScratch()
  onTestFinished(place.remove, REMOVAL_MS)
  const count = Math.round(fullCount * SCALE)
  for (let index = 0; index < count; index++) writeFiles(place.root, { [pathOf(index)]: source(lines, index) })
  const flush = () => process.platform === 'win32' || execFileSync('sync')
  const identity = ['-c', 'user.name=t', '-c', 'user.email=t@example.com', '-c', 'gc.auto=0']
  const git = (...inputs: string[]) =>
    execFileSync('git', [...identity, ...inputs], { cwd: place.root, encoding: 'utf8' })
  function commitAll() {
    git('add', '.')
    git('commit', '-qm', 'start')
    flush()
  }
  git('init', '-q')
  flush()
  return { ...place, count, git, flush, commitAll }
}
