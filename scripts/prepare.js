// Installs and builds whatever is out of date, so that `npm start` and `npm test` work on a fresh clone.
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { reclaimGlobalFolder, restoreDependencies } from './global-git-install.js'
import { npm, readJson } from './npm.js'

const BUILD_INPUTS = ['src', 'resources', 'electron.vite.config.ts', 'package.json', 'package-lock.json']
const BUILD_STAMP = 'out/main/inputs.sha256'

process.chdir(join(import.meta.dirname, '..'))

function isInstalled() {
  const { dependencies, devDependencies } = readJson('package.json')
  const { packages } = readJson('package-lock.json')
  return Object.keys({ ...dependencies, ...devDependencies })
    .map((name) => `node_modules/${name}`)
    .every((folder) => readJson(`${folder}/package.json`).version === packages[folder]?.version)
}

function filesOf(path) {
  if (!statSync(path).isDirectory()) return path.endsWith('.tsbuildinfo') ? [] : [path]
  return readdirSync(path).flatMap((name) => filesOf(join(path, name)))
}

function hashOfInputs() {
  const hash = createHash('sha256')
  for (const path of BUILD_INPUTS.flatMap(filesOf)) hash.update(path).update(readFileSync(path))
  return hash.digest('hex')
}

// The install below runs this script again.
if (!process.env.STET_PREPARING) {
  const globalFolder = reclaimGlobalFolder()
  // The clone of a global install is only built, so it needs no native module compiled.
  if (!isInstalled()) npm(`ci --include=dev ${globalFolder ? '--ignore-scripts' : ''}`)
  const inputs = hashOfInputs()
  if (!existsSync(BUILD_STAMP) || readFileSync(BUILD_STAMP, 'utf8') !== inputs) {
    npm('run build')
    writeFileSync(BUILD_STAMP, inputs)
  }
  if (globalFolder) restoreDependencies(globalFolder)
}
