import { realpathSync } from 'node:fs'
import { projectsFolderOf } from '../store/projects-folder'
import { isMissing, unless } from '../support/errors'
import { pathWithin } from './paths'

/** Stet's data may lie inside a project, such as a home folder. It is no part of that project's history. */
export const ownFoldersIn = (root: string, home: string): string[] =>
  [home, projectsFolderOf(home)]
    .flatMap((folder) => unless(isMissing, () => realpathSync.native(folder)) ?? [])
    .flatMap((folder) => pathWithin(root, folder) || [])
