import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'

export const readJson = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {})

/** Runs npm on the project in `cwd`, even inside a global install. What it prints is shown only if it fails. */
export function npm(args, cwd = '.') {
  const env = { ...process.env, npm_config_global: 'false', STET_PREPARING: '1' }
  const command = `npm ${args} --location=project --prefix=. --loglevel=error`
  const { status, error, stdout, stderr } = spawnSync(command, { cwd, env, shell: true, maxBuffer: Infinity })
  if (error) throw error
  if (status !== 0) throw new Error(`${stdout}${stderr}\n"npm ${args}" failed.`)
}
