import { execFileSync } from 'node:child_process'

const IDENTITY = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false']

export const git = (cwd: string, ...args: string[]) =>
  execFileSync('git', [...IDENTITY, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' })

/** Makes the folder a repository with one commit. */
export function commitAll(folder: string, path = '.') {
  git(folder, 'init', '--quiet')
  git(folder, 'add', path)
  git(folder, 'commit', '--quiet', '--message', 'Start')
}
