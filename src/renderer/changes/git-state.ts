import { useEffect } from 'react'
import type { GitState } from '../../shared/git'
import { call, on } from '../core'
import { createProjectStore } from '../shown-project'
import { messageOf } from '../ui'

const useStore = createProjectStore<{ git?: GitState }>(() => ({}))

/** Undefined until git has answered. */
export const useGit = (): GitState | undefined => useStore(({ git }) => git)

/** Keeps the state current while a project is shown. */
export function useFollowGit(root: string): void {
  useEffect(() => {
    let latest = 0
    async function load(): Promise<void> {
      const request = ++latest
      const git = await call('git.state', {}).catch((error: unknown) => ({
        head: null,
        moves: [],
        problem: messageOf(error),
      }))
      if (request === latest) useStore.setState({ git })
    }
    void load()
    const stop = on('git.changed', () => void load())
    return () => {
      latest++
      stop()
    }
  }, [root])
}
