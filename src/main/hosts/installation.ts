import { join } from 'node:path'
import manifest from '../../../package.json'
import { onDisk } from '../support/on-disk'

// Every bundle of the main process lies in out/main.
const root = join(__dirname, '../..')

/** Where the files of this copy of Stet are. */
export const installation = {
  version: manifest.version,
  root,
  resources: onDisk(join(root, 'resources')),
  renderer: join(root, 'out/renderer'),
  preload: join(root, 'out/preload/index.cjs'),
}
