// Installs and builds whatever is out of date, so that `npm start` and `npm test` work on a fresh clone.
import { execSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const BUILD_INPUTS = ['src', 'resources', 'electron.vite.config.ts', 'package.json', 'package-lock.json']
const BUILD_STAMP = 'out/main/inputs.sha256'

process.chdir(join(import.meta.dirname, '..'))

const readJson = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {})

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

// Standard output stays clean for `npm pack`. During `npm install -g` of a git URL, npm would install globally here too.
const run = (command) =>
  execSync(command, {
    stdio: ['ignore', 2, 2],
    env: { ...process.env, npm_config_global: 'false', STET_PREPARING: '1' },
  })

// The install below runs this script again.
if (!process.env.STET_PREPARING) {
  // The clone that a global install makes is only built, so it needs no native module compiled.
  const scripts = process.env.npm_config_global === 'true' ? '--ignore-scripts' : ''
  if (!isInstalled()) run(`npm ci --include=dev --location=project --prefix=. ${scripts}`)
  const inputs = hashOfInputs()
  if (!existsSync(BUILD_STAMP) || readFileSync(BUILD_STAMP, 'utf8') !== inputs) {
    run('npm run build')
    writeFileSync(BUILD_STAMP, inputs)
  }
}
