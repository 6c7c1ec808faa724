import { execFile } from 'node:child_process'
import { posix } from 'node:path'
import { promisify } from 'node:util'
import { onDisk } from '../support/on-disk'
import type { ServerSpec } from './known-servers'

/** Such a file is imported by the name of its folder. */
const FOLDER_MODULES = ['index', '__init__', 'mod']
/** Keeps a command line within what Windows allows. */
const MOST_NAMES = 300
const WALK = ['--no-config', '--no-messages', '--no-require-git', '--no-ignore-parent', '--null', '--path-separator=/']

function moduleNameOf(path: string): string {
  const { dir, name } = posix.parse(path)
  return FOLDER_MODULES.includes(name) && dir ? posix.basename(dir) : name
}

async function listFiles(root: string, flags: string[], signal?: AbortSignal): Promise<string[]> {
  const { rgPath } = await import('@vscode/ripgrep')
  const options = { cwd: root, signal, maxBuffer: Infinity, windowsHide: true }
  const { stdout } = await promisify(execFile)(onDisk(rgPath), [...WALK, ...flags, '.'], options).catch(
    (error: Error & { code?: unknown; stdout: string }) => {
      // It has a status when nothing matches, or a file cannot be opened.
      if (typeof error.code !== 'number') throw error
      return error
    },
  )
  const printed = stdout.split('\0').slice(0, -1)
  return printed.map((path) => posix.normalize(path)).sort()
}

/**
 * The files of a server's languages that a change of others may break, the likeliest first: those that name a changed
 * file, those that name one of these, and, if there are at most `most` in all, the rest. `total` counts them all,
 * and `namingCount` the first kind.
 */
export async function relatedFiles(
  root: string,
  spec: ServerSpec,
  { changed, most, signal }: { changed: string[]; most: number; signal?: AbortSignal },
): Promise<{ paths: string[]; total: number; namingCount: number }> {
  const kinds = [...Object.keys(spec.languages).map((ending) => `--type-add=own:*${ending}`), '--type=own']
  const isChanged = new Set(changed)
  const list = async (flags: string[]): Promise<string[]> =>
    (await listFiles(root, [...kinds, ...flags], signal)).filter((path) => !isChanged.has(path))
  async function naming(paths: string[]): Promise<string[]> {
    const names = [...new Set(paths.map(moduleNameOf))].filter((name) => !name.includes('\n')).slice(0, MOST_NAMES)
    const patterns = names.map((name) => `--regexp=${name}`)
    return names.length > 0 ? list(['--files-with-matches', '--fixed-strings', '--word-regexp', ...patterns]) : []
  }

  const all = await list(['--files'])
  const near = all.length > 0 ? await naming(changed) : []
  const further = all.length <= most ? all : near.length < most ? await naming(near) : []
  return { paths: [...new Set([...near, ...further])].slice(0, most), total: all.length, namingCount: near.length }
}
