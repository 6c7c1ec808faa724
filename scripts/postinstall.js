import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { markSpawnHelpers } from './spawn-helper.js'

// The clone from which npm prepares a global install has no dependencies yet.
const folders = createRequire(import.meta.url).resolve.paths('node-pty')
const ptyFolder = folders.map((folder) => join(folder, 'node-pty')).find(existsSync)
if (ptyFolder) markSpawnHelpers(ptyFolder)
