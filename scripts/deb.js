// Makes the .deb from the app that electron-builder has packed. Its own deb target would give the name `stet` to the
// window's program in place of the command, and needs fpm and Ruby where dpkg-deb will do.
import { execFileSync } from 'node:child_process'
import { chmodSync, cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Platform } from 'electron-builder'
import { readJson } from './npm.js'

const ELECTRON_NEEDS = [
  'libasound2t64 | libasound2',
  'libgbm1',
  'libgtk-3-0t64 | libgtk-3-0',
  'libnotify4',
  'libnss3',
  'libsecret-1-0',
  'xdg-utils',
]
const DRAFTS_NEED = ['bubblewrap', 'socat', 'procps']

const COPIED = {
  'packaging/debian/postinst': 'DEBIAN/postinst',
  'packaging/debian/postrm': 'DEBIAN/postrm',
  'packaging/debian/apparmor-profile': 'opt/Stet/resources/apparmor-profile',
  'packaging/debian/stet.desktop': 'usr/share/applications/stet.desktop',
  'resources/icons/icon.svg': 'usr/share/icons/hicolor/scalable/apps/stet.svg',
  LICENSE: 'usr/share/doc/stet/copyright',
}

const run = (program, ...args) => execFileSync(program, args, { encoding: 'utf8' }).trim()

/** The terminal library was compiled on this machine, so it needs the newest C library of all that is packed. */
function leastGlibc(app) {
  const library = join(app, 'resources/app.asar.unpacked/node_modules/node-pty/build/Release/pty.node')
  const minors = readFileSync(library, 'latin1').match(/(?<=GLIBC_2\.)\d+/g)
  return `2.${Math.max(...minors.map(Number))}`
}

export default function buildDeb({ outDir, platformToTargets }) {
  if (!platformToTargets.has(Platform.LINUX)) return []
  const { name, version, author, description } = readJson('package.json')
  const architecture = run('dpkg', '--print-architecture')
  const app = join(outDir, process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`)
  const tree = join(outDir, 'deb')

  rmSync(tree, { recursive: true, force: true })
  cpSync(app, join(tree, 'opt/Stet'), { recursive: true, verbatimSymlinks: true })
  for (const [from, to] of Object.entries(COPIED)) cpSync(from, join(tree, to))
  mkdirSync(join(tree, 'usr/bin'))
  symlinkSync('/opt/Stet/resources/bin/stet', join(tree, 'usr/bin/stet'))

  const control = {
    Package: name,
    Version: version.replaceAll('-', '~'),
    Architecture: architecture,
    Maintainer: author,
    Section: 'devel',
    Priority: 'optional',
    'Installed-Size': Number.parseInt(run('du', '-sk', tree)),
    Depends: [`libc6 (>= ${leastGlibc(app)})`, ...ELECTRON_NEEDS, ...DRAFTS_NEED].join(', '),
    Recommends: 'git',
    Description: description,
  }
  const fields = Object.entries(control).map(([field, value]) => `${field}: ${value}\n`)
  writeFileSync(join(tree, 'DEBIAN/control'), fields.join(''))

  // The builder's umask must not decide who can run the app.
  run('chmod', '-R', 'u=rwX,go=rX', tree)
  // Where user namespaces are refused, Electron's sandbox falls back on this helper, as Chrome's does.
  chmodSync(join(tree, 'opt/Stet/chrome-sandbox'), 0o4755)

  const deb = join(outDir, `${name}_${control.Version}_${architecture}.deb`)
  console.log(`  • compressing ${deb}, which takes a few minutes`)
  run('dpkg-deb', '--root-owner-group', '--build', tree, deb)
  rmSync(tree, { recursive: true })
  return [deb]
}
