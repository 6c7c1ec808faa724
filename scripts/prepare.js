// Installs and builds whatever is out of date, so that `npm start` and `npm test` work on a fresh clone.
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { reclaimGlobalFolder, restoreDependencies } from './global-git-install.js'
import { npm, readJson } from './npm.js'

const BUILD_INPUTS = ['src', 'resources', 'electron.vite.config.ts', 'package.json', 'package-lock.json']
const BUILD_STAMP = 'out/main/inputs.sha256'

const COMPILER_HINT =
  'Stet compiles its terminal library, which needs python3, make and g++. On Debian or Ubuntu: sudo apt install python3 make g++'

process.chdir(fileURLToPath(new URL('..', import.meta.url)))

/** On standard error, since `npm pack` prints its answer on standard output. */
const say = (line) => console.error(line)

function assertNodeVersion() {
  const least = readJson('package.json').engines.node.replace('>=', '')
  if (process.versions.node.localeCompare(least, 'en', { numeric: true }) < 0) {
    throw new Error(`Stet needs Node.js ${least} or later. This is ${process.versions.node}.`)
  }
}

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

function prepare() {
  assertNodeVersion()
  const globalFolder = reclaimGlobalFolder()
  if (!isInstalled()) {
    say('Installing dependencies. This takes a minute or two, once.')
    // The clone of a global install is only built, so it needs no native module compiled.
    npm(globalFolder ? 'ci --include=dev --ignore-scripts' : 'ci --include=dev')
  }
  const inputs = hashOfInputs()
  if (!existsSync(BUILD_STAMP) || readFileSync(BUILD_STAMP, 'utf8') !== inputs) {
    say('Building Stet.')
    npm('run build')
    writeFileSync(BUILD_STAMP, inputs)
  }
  if (globalFolder) restoreDependencies(globalFolder)
}

try {
  // Its own install runs this script again.
  if (!process.env.STET_PREPARING) prepare()
} catch (error) {
  say(error.message)
  if (process.platform === 'linux' && error.message.includes('gyp ERR!')) say(COMPILER_HINT)
  process.exitCode = 1
}
