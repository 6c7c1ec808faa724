import { release } from 'node:os'
import { join } from 'node:path'
import manifest from '../../../package.json'
import { onDisk } from '../support/on-disk'

// Every bundle of the main process lies in out/main.
const root = join(__dirname, '../..')

/** Where the files of this copy of Stet are. */
export const installation = {
  version: manifest.version,
  root,
  /** It came from an installer, and this process is the app's own program. */
  isPackaged: root.endsWith('app.asar'),
  resources: onDisk(join(root, 'resources')),
  renderer: join(root, 'out/renderer'),
  preload: join(root, 'out/preload/index.cjs'),
}

export function describeSystem(): string {
  const { node, electron } = process.versions
  const runtime = electron ? `Electron ${electron}` : `Node.js ${node}`
  return `${process.platform} ${release()} ${process.arch}, with ${runtime}`
}
