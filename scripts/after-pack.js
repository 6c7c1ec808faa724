// electron-builder runs this on the packed app, before it signs it and makes the installer.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { Arch } from 'electron-builder'
import { markSpawnHelpers } from './spawn-helper.js'

const LIBSQL_SUFFIXES = { darwin: '', linux: '-gnu', win32: '-msvc' }

export default function afterPack({ appOutDir, arch, electronPlatformName: platform, packager }) {
  const modules = join(packager.getResourcesDir(appOutDir), 'app.asar.unpacked/node_modules')
  // npm installs these only for the Node.js that runs it, and an app without them would install and then not start.
  const system = `${platform}-${Arch[arch]}`
  for (const name of [`@libsql/${system}${LIBSQL_SUFFIXES[platform]}`, `@vscode/ripgrep-${system}`]) {
    if (!existsSync(join(modules, name))) {
      throw new Error(`The app lacks ${name}. Run npm ci and npm run dist with a Node.js for ${system}.`)
    }
  }
  markSpawnHelpers(join(modules, 'node-pty'))
}
