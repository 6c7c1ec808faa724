import { useMemo } from 'react'
import type { ChangedFile } from '../../../shared/changes'
import type { ChosenFile } from '../../../shared/git'
import { createProjectStore } from '../../shown-project'
import { firstTakes, takeNow, type Take } from './takes'

/** They outlast the page, but not the commit that they were made on. */
const useStore = createProjectStore<{ on?: string | null; takes?: Map<string, Take> }>(() => ({}))

export interface Choices {
  chosen: ChosenFile[]
  takeOf(file: ChangedFile): Take
  choose(file: ChangedFile, take: Take): void
  chooseAll(isTaken: boolean): void
}

export const chooseOnly = (on: string | null, paths: string[]): void =>
  useStore.setState({ on, takes: new Map(paths.map((path) => [path, 'all'])) })

/** Once the person has chosen, a file that changes later does not join the commit by itself. */
export function useChoices(on: string | null, files: ChangedFile[]): Choices {
  const own = useStore((stored) => (stored.on === on ? stored.takes : undefined))
  return useMemo(() => {
    const takes = own ?? firstTakes(files)
    const takeOf = (file: ChangedFile): Take => takeNow(takes.get(file.path), file)
    return {
      chosen: files.flatMap((file) => {
        const take = takeOf(file)
        return take ? [{ path: file.path, version: file.version, take }] : []
      }),
      takeOf,
      choose: ({ path }, take) =>
        useStore.setState((stored) => ({
          on,
          takes: new Map(stored.on === on ? stored.takes : takes).set(path, take),
        })),
      chooseAll: (isTaken) => chooseOnly(on, isTaken ? files.map(({ path }) => path) : []),
    }
  }, [on, own, files])
}
