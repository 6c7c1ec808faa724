import { readFileSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { codeOf, isMissing } from '../../support/errors'
import { sharedGitFolderOf } from '../git-head'
import { isDenied } from '../observe'
import { isForeignUncPath } from '../paths'

/** What a repository's configuration, and the user's, say about ignoring. */
export interface IgnoreConfig {
  /** The weaker first. */
  excludeFiles: string[]
  ignoresCase?: boolean
}

type Setting = [name: string, value: string]

const DEEPEST_INCLUDE = 3
const LINE = /^\s*(?:\[([^\]]*)\])?\s*(?:([\w-]+)\s*(?:=(.*))?)?/
const VALUE_PART = /"((?:\\.|[^"\\])*)"|\s*(?:[#;].*)?$/g

/** Follows a link, as such files often are one. Empty where there is no file that may be read. */
export function bytesAt(path: string): Buffer {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : Buffer.alloc(0)
  } catch (error) {
    if (isDenied(error) || isMissing(error) || ['ELOOP', 'ENAMETOOLONG'].includes(codeOf(error) ?? '')) {
      return Buffer.alloc(0)
    }
    throw error
  }
}

const home = (): string => process.env.HOME || homedir()

/** A project's configuration must not make Stet call another host. */
function pathsOf(value: string, from: string): string[] {
  if (value === '' || value.includes('\0') || isForeignUncPath(value, from)) return []
  return [value.startsWith('~/') ? join(home(), value.slice(2)) : resolve(from, value)]
}

function settingsIn(file: string, depth = 0): Setting[] {
  let section = ''
  const lines = bytesAt(file).toString().split(/\r?\n/)
  return lines.flatMap((line): Setting[] => {
    const [, header = section, key, raw = 'true'] = LINE.exec(line) ?? []
    section = header
    if (!key) return []
    const name = `${section}.${key}`.toLowerCase()
    const value = raw.trim().replace(VALUE_PART, '$1').replace(/\\(.)/g, '$1')
    if (name !== 'include.path' || depth === DEEPEST_INCLUDE) return [[name, value]]
    return pathsOf(value, dirname(file)).flatMap((included) => settingsIn(included, depth + 1))
  })
}

/** `repository` is the folder that holds `.git`. It is read from git's files, since git may not be installed. */
export function ignoreConfigOf(repository: string): IgnoreConfig {
  const { XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL } = process.env
  const userFolder = join(XDG_CONFIG_HOME || join(home(), '.config'), 'git')
  const userFiles = GIT_CONFIG_GLOBAL ? [GIT_CONFIG_GLOBAL] : [join(userFolder, 'config'), join(home(), '.gitconfig')]
  const git = sharedGitFolderOf(repository) ?? join(repository, '.git')
  const settings = new Map([...userFiles, join(git, 'config')].flatMap((file) => settingsIn(file)))

  const [excludes, ignoreCase] = [settings.get('core.excludesfile'), settings.get('core.ignorecase')]
  return {
    excludeFiles: [
      ...(excludes === undefined ? [join(userFolder, 'ignore')] : pathsOf(excludes, repository)),
      join(git, 'info', 'exclude'),
    ],
    ignoresCase: ignoreCase === undefined ? undefined : /^(true|yes|on|1)$/i.test(ignoreCase),
  }
}
