// What another program might do to a project, for the seeded tests of history.
import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { numbered, survey } from './helpers'

/** Few names, so that files, folders and links keep taking each other's places. */
export const path = fc
  .array(fc.constantFrom('a', 'b', 'é c'), { minLength: 1, maxLength: 3 })
  .map((names) => names.join('/'))
export const content = fc.oneof(
  fc.uint8Array({ maxLength: 12 }).map((bytes) => Buffer.from(bytes)),
  fc.constantFrom(30, 30, 9000).map((lines) => Buffer.from(numbered(lines))),
)
export const act = fc.oneof(
  fc.record({ is: fc.constant('write'), path, content }),
  fc.record({ is: fc.constant('tweak'), pick: fc.nat(), line: fc.integer({ min: 1, max: 30 }) }),
  fc.record({ is: fc.constantFrom('remove', 'mkdir'), path }),
  fc.record({ is: fc.constant('chmod'), pick: fc.nat(), mode: fc.constantFrom(0o700, 0o755, 0o770) }),
  fc.record({ is: fc.constantFrom('move', 'symlink', 'hardlink'), pick: fc.nat(), path }),
)

export type ValueOf<Arbitrary> = Arbitrary extends fc.Arbitrary<infer Value> ? Value : never

/** Does to the disk what another program might, clearing whatever stands in the way. */
export function perform(root: string, action: ValueOf<typeof act>) {
  const existing = Object.entries(survey({ root })).filter(([, what]) => !what.startsWith('link'))
  const [name, what] = ('pick' in action && existing[action.pick % existing.length]) || []
  const picked = name && join(root, Buffer.from(name, 'latin1').toString())
  if (action.is === 'chmod') return picked && fs.chmodSync(picked, action.mode)
  if (action.is === 'tweak') {
    if (!picked || !what!.startsWith('file')) return
    const text = fs.readFileSync(picked, 'latin1')
    return fs.writeFileSync(picked, `${text.replace(`line ${action.line}\n`, 'tweaked\n')}`, 'latin1')
  }

  const target = join(root, action.path)
  const overlaps = picked && (`${target}/`.startsWith(`${picked}/`) || picked.startsWith(`${target}/`))
  if ('pick' in action && (!picked || overlaps)) return
  let folder = root
  for (const part of dirname(action.path).split('/')) {
    folder = join(folder, part)
    if (fs.lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) continue
    fs.rmSync(folder, { force: true })
    fs.mkdirSync(folder)
  }
  fs.rmSync(target, { force: true, recursive: true })
  if (action.is === 'write') fs.writeFileSync(target, action.content)
  if (action.is === 'mkdir') fs.mkdirSync(target)
  if (action.is === 'move') fs.renameSync(picked!, target)
  if (action.is === 'symlink') fs.symlinkSync(picked!, target)
  if (action.is === 'hardlink' && what!.startsWith('file')) fs.linkSync(picked!, target)
}
