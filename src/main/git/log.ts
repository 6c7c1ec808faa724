import type { HeadMove } from '../../shared/git'
import { batchesOf } from '../support/yielding'
import type { Repository } from './repository'
import { fieldsOf } from './run-git'

const MOST_MOVES = 500
/** The steps inside a rebase would bury the rest. */
const REBASE_STEP = /^[^:]*\((start|pick|reword|edit|squash|fixup|continue|reset|merge)\):/

function describeMove(words: string): Pick<HeadMove, 'kind' | 'text'> {
  const subject = /^commit(?: \((?:initial|merge)\))?: (.*)/s.exec(words)?.[1]
  if (subject !== undefined) return { kind: 'commit', text: subject }
  const target = /^checkout: moving from \S+ to (.*)/s.exec(words)?.[1]
  return target === undefined ? { kind: 'other', text: words } : { kind: 'checkout', text: target }
}

/** From HEAD's reflog, newest first. There must be a commit. */
export async function headMovesOf({ look }: Repository): Promise<HeadMove[]> {
  const options = ['--walk-reflogs', '-z', '--date=unix', '--format=%H%x00%gd%x00%gs', `--max-count=${MOST_MOVES}`]
  const records = [...batchesOf(fieldsOf(await look(['log', ...options, 'HEAD', '--'])), 3)]
  return records.flatMap(([commit = '', selector = '', words = '']) => {
    const time = new Date(Number(/\{(\d{1,12})\}/.exec(selector)?.[1] ?? 0) * 1000).toISOString()
    return words === '' || REBASE_STEP.test(words) ? [] : [{ time, commit, ...describeMove(words) }]
  })
}

/** Newest first. None before the first commit. */
export async function recentSubjectsOf({ look }: Repository, count: number): Promise<string[]> {
  const options = ['--ignore-missing', '--no-merges', '-z', '--format=%s', `--max-count=${count}`]
  return fieldsOf(await look(['log', ...options, 'HEAD', '--']))
}
