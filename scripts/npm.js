import { execSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'

export const readJson = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {})

/** Runs npm on the project in `cwd`, even inside a global install. Standard output stays clean for `npm pack`. */
export function npm(args, cwd = '.') {
  const env = { ...process.env, npm_config_global: 'false', STET_PREPARING: '1' }
  execSync(`npm ${args} --location=project --prefix=.`, { cwd, env, stdio: ['ignore', 2, 2] })
}
