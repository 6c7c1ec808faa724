import { dirname } from 'node:path'
import type { Program } from '../support/program'
import { areaAt, isOpen, type Area, type Layout } from './layout'
import { moved } from './paths'
import type { LinuxPrograms } from './programs'

/** The programs in between ignore these, so that they wait for the command and pass on its status. */
const SIGNALS = 'INT,QUIT,TERM,HUP'

/** The folders between a writable area and the areas in it, the deepest first. Renaming one would uncover what it holds. */
function foldersToPin(layout: Layout, outer: Area): string[] {
  const folders = new Set<string>()
  layout.forEach((inner, index) => {
    if (areaAt(layout.slice(0, index), inner.path) !== outer || inner.path === outer.path) return
    for (let folder = dirname(inner.path); folder !== outer.path; folder = dirname(folder)) folders.add(folder)
  })
  return [...folders].sort((a, b) => b.length - a.length)
}

function mountArguments(area: Area, layout: Layout): string[] {
  const { use, path, source } = area
  switch (use) {
    case 'read':
      return ['--ro-bind', source, path]
    case 'write': {
      const bind = ['--bind', source, path]
      // A mount point cannot be renamed, even under a second mount that shows it as the plain folder it is.
      const pins = foldersToPin(layout, area).flatMap((folder) => ['--tmpfs', folder])
      return pins.length > 0 ? [...bind, ...pins, ...bind] : bind
    }
    case 'link':
      return ['--symlink', source, path]
    case 'empty':
      return ['--tmpfs', path]
    case 'closed':
    case 'hidden':
      // No device opens on this mount. Tools that look for a `.env` pass over what is not a plain file.
      return area.isFile ? ['--ro-bind', '/dev/null', path] : ['--perms', '0111', '--tmpfs', path]
  }
}

/** Where this process finds a path that a command sees, if the command can read it. */
export function sourceOf(layout: Layout, path: string): string | undefined {
  const area = areaAt(layout, path)
  return area && isOpen(area) ? moved(path, area.path, area.source) : undefined
}

/** The command line that runs a program in the namespaces that `enter` joins, behind the walls of a layout. */
export function wrapInBubblewrap(program: Program, layout: Layout, enter: string[], programs: LinuxPrograms): Program {
  const mounts = layout.flatMap((area) => [
    ...mountArguments(area, layout),
    ...(area.path === '/' ? ['--dev', '/dev', '--proc', '/proc'] : []),
  ])
  const sealed = layout.filter(
    (area) => !isOpen(area) && area.use !== 'link' && !area.isFile && areaAt(layout, area.path) === area,
  )
  const args = [
    ...[`--ignore-signal=${SIGNALS}`, ...enter],
    ...[programs.bwrap, '--unshare-user', '--cap-drop', 'ALL', ...mounts],
    ...sealed.flatMap(({ path }) => ['--remount-ro', path]),
    ...['--chdir', program.cwd, programs.env, `--default-signal=${SIGNALS}`, '--'],
    // env would take such a name for a variable.
    ...(program.file.includes('=') ? [programs.bash, '--norc', '-c', 'exec "$0" "$@"'] : []),
    ...[program.file, ...program.args],
  ]
  return { file: programs.env, args, cwd: '/', env: program.env }
}
