import { join } from 'node:path'
import type { GitHead, GitOperation } from '../../shared/git'
import { lookUp } from '../workspace/disk'
import type { Repository } from './repository'
import { lineOf } from './run-git'

/** A rebase comes first, since it picks and merges on its way. */
const OPERATION_FILES: [string, GitOperation][] = [
  ['rebase-merge', 'rebase'],
  ['rebase-apply', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
]

export const operationIn = ({ gitFolder }: Repository): GitOperation | undefined =>
  OPERATION_FILES.find(([name]) => lookUp(join(gitFolder, name)))?.[1]

export async function headOf(repository: Repository): Promise<GitHead> {
  const { look } = repository
  const ask = async (...args: string[]): Promise<string | null> => lineOf(await look(args, { answers: [1] })) || null
  const [ref, commit] = await Promise.all([
    ask('symbolic-ref', '--quiet', 'HEAD'),
    ask('rev-parse', '--quiet', '--verify', 'HEAD'),
  ])
  return { branch: ref?.replace(/^refs\/heads\//, '') ?? null, commit, operation: operationIn(repository) }
}
