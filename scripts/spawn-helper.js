// node-pty publishes its macOS helper without the run bit, and starts no program until it has one. By the time that Stet
// runs, the file may be root's or on a disk image, so the bit is set when Stet is installed or packed.
import { chmodSync, existsSync } from 'node:fs'
import { join } from 'node:path'

export function markSpawnHelpers(ptyFolder) {
  for (const system of ['darwin-arm64', 'darwin-x64']) {
    const helper = join(ptyFolder, 'prebuilds', system, 'spawn-helper')
    // A build from source removes the prebuilt files.
    if (existsSync(helper)) chmodSync(helper, 0o755)
  }
}
