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

/** A repository in which Stet can commit, whatever the developer's own configuration says. */
export function initRepository(folder: string, config: Record<string, string> = {}) {
  git(folder, 'init', '--quiet', '--initial-branch=main')
  const own = {
    'user.name': 'Test',
    'user.email': 'test@example.com',
    'commit.gpgsign': 'false',
    'core.hooksPath': '.git/hooks',
    'core.autocrlf': 'false',
  }
  for (const setting of Object.entries({ ...own, ...config })) git(folder, 'config', ...setting)
}
