import { statSync } from 'node:fs'
import { mayRunGitUnasked } from '../../git/unasked-use'
import { hiddenBy, hasReadDenials } from '../../permissions/path-rules'
import type { ReadingPlace } from '../../permissions/read-only-commands'
import type { WorkFolder } from '../../review/work-folder'
import type { ProjectSettings } from '../../settings/types'
import { codeOf, UserError } from '../../support/errors'
import type { ResolvedPath } from '../../workspace/paths'

/** What a command may read unasked in the folder where it is to run. */
export function readingPlaceOf(
  root: string,
  folder: Pick<WorkFolder, 'resolve' | 'locate'>,
  settings: ProjectSettings,
): ReadingPlace {
  const isHidden = (path: string): boolean => hiddenBy(settings.current())(path)

  function holds(spelled: string, test: (resolved: ResolvedPath & { path: string }) => boolean): boolean {
    // After a link, the system takes `..` from where that leads, which the text does not show.
    if (spelled.split(/[\\/]/).includes('..')) return false
    try {
      const { path, ...resolved } = folder.resolve(spelled)
      return path !== undefined && test({ ...resolved, path })
    } catch (error) {
      if (error instanceof UserError || codeOf(error) !== undefined) return false
      throw error
    }
  }

  return {
    mayRead: (spelled, content) =>
      holds(spelled, ({ path, given }) => {
        const isFolder = statSync(folder.locate(path), { throwIfNoEntry: false })?.isDirectory()
        return !(content && isFolder) && ![path, given].some((name) => isHidden(isFolder ? `${name}/` : name))
      }),
    isProjectFolder: (spelled) => spelled !== '' && holds(spelled, ({ path }) => path === ''),
    // Earlier commits may hold a file that the person's rules deny.
    mayRunGit: async (content) =>
      !(content && hasReadDenials(settings.current())) &&
      mayRunGitUnasked(root, { isTrusted: settings.isTrusted(), isHidden: content ? isHidden : undefined }),
  }
}
