// Whether git may be run on a project without a question, by a command that only reads.
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { UserError } from '../support/errors'
import { openRepository, readConfig } from './repository'
import { fieldsOf, lineOf } from './run-git'
import { MODES } from './status'

/** A folder that came from elsewhere with its `.git` can name programs with these, which looking would run. */
const NAMES_A_PROGRAM =
  /^(core\.(fsmonitor|pager|worktree)|pager\.|filter\.|gpg\.|diff\.(external|.*\.(command|textconv))|merge\..*\.driver|extensions\.partialclone|remote\..*\.promisor|log\.(showsignature|diffmerges))/

/** `isHidden` is given for a command that shows contents, which must then not be those of a denied file. */
export async function mayRunGitUnasked(
  root: string,
  { isTrusted, isHidden }: { isTrusted: boolean; isHidden?: (path: string) => boolean },
): Promise<boolean> {
  try {
    const repository = await openRepository(root, isTrusted)
    if (!repository) return false
    const { look, act, prefix } = repository
    const [config, index, hook] = await Promise.all([
      readConfig(look),
      look(['ls-files', '--stage', '-z']).then(fieldsOf),
      // `look` has the hooks turned off, so it would not say where they are.
      act(['rev-parse', '--path-format=absolute', '--git-path', 'hooks/post-index-change']).then(lineOf),
    ])
    const paths = index.map((line) => line.slice(line.indexOf('\t') + 1))
    if (isHidden && paths.some((path) => isHidden(path.startsWith(prefix) ? path.slice(prefix.length) : path)))
      return false
    const namesPrograms =
      config.some(({ scope, key }) => ['local', 'worktree'].includes(scope) && NAMES_A_PROGRAM.test(key)) ||
      existsSync(resolve(root, hook)) ||
      // Each has a configuration of its own.
      index.some((line) => line.startsWith(MODES.submodule))
    return isTrusted || !namesPrograms
  } catch (error) {
    if (error instanceof UserError) return false
    throw error
  }
}
