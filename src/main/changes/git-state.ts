import type { GitState } from '../../shared/git'
import { headOf } from '../git/head'
import { headMovesOf } from '../git/log'
import type { Repository } from '../git/repository'
import { UserError } from '../support/errors'

/** `since` is in milliseconds since the epoch. */
export async function gitStateOf(open: () => Promise<Repository | undefined>, since: number): Promise<GitState> {
  try {
    const repository = await open()
    if (!repository) return { head: null, moves: [] }
    const head = await headOf(repository)
    const moves = head.commit ? await headMovesOf(repository) : []
    return { head, moves: moves.filter(({ time }) => Date.parse(time) >= since) }
  } catch (error) {
    if (error instanceof UserError) return { head: null, moves: [], problem: error.message }
    throw error
  }
}
