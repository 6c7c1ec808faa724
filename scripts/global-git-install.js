// To prepare a git URL, npm runs `npm install` in a temporary clone. Under `npm install -g` that inner install is global
// too: it throws away the dependencies that the outer one is unpacking, and leaves a link to the clone in their place.
import { execSync } from 'node:child_process'
import { existsSync, mkdirSync, realpathSync, rmSync, unlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { npm, readJson } from './npm.js'

/** Turns that link back into a folder, and gives its path. In any other install it does nothing. */
export function reclaimGlobalFolder() {
  if (process.env.npm_config_global !== 'true' || !process.env._PACOTE_NO_PREPARE_) return undefined
  const folder = join(execSync('npm root --global', { encoding: 'utf8' }).trim(), readJson('package.json').name)
  if (!existsSync(folder) || realpathSync(folder) !== realpathSync('.')) return undefined
  unlinkSync(folder)
  mkdirSync(folder)
  return folder
}

/** The outer install then unpacks the package beside them, and runs their install scripts. */
export function restoreDependencies(folder) {
  const { dependencies, peerDependencies } = readJson('package.json')
  rmSync(join(folder, 'node_modules'), { recursive: true, force: true })
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ dependencies, peerDependencies }))
  npm('install --ignore-scripts --no-package-lock', folder)
  rmSync(join(folder, 'package.json'))
}
