import { chmodSync, linkSync, lstatSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { joinPaths } from '../../../src/main/support/joined-paths'
import { isSettled } from '../../../src/main/workspace/disk'
import { checkStamps } from '../../../src/main/workspace/stamp-check/check-stamps'
import { StampChecker } from '../../../src/main/workspace/stamp-check/stamp-checker'
import { Walker, type Listing } from '../../../src/main/workspace/sweep/walker'
import { scratch } from '../../support/fixtures'
import { writeFiles, type Files } from '../../support/scratch'
import { hasOneCore } from '../../support/system'

const NAMES = ['same', 'rewritten', 'removed', 'closed', 'linked', 'grown', 'venv']

async function setUp(files: Files) {
  const { root } = scratch({ ...files, sentinel: '' })
  // On a busy machine it would take the disk for a slow one.
  vi.useFakeTimers({ toFake: ['performance'] })
  onTestFinished(() => void vi.useRealTimers())
  let checking = Promise.resolve()
  const checker = new (class extends StampChecker {
    override check: StampChecker['check'] = (root, _, list) => super.check(root, 1_000_000, list)
  })((order) => (checking = checkStamps(order)))
  const stamped = (...paths: string[]) => ({
    paths: joinPaths(paths),
    stamps: paths
      .map((path) => lstatSync(join(root, path)))
      .flatMap(({ size, mtimeMs, ctimeMs, ino }) => [size, mtimeMs, ctimeMs, ino]),
  })
  const untilSettled = (path: string) =>
    expect.poll(() => isSettled(lstatSync(join(root, path)), Date.now())).toBe(true)
  await untilSettled('sentinel')
  return { root, checker, stamped, untilSettled, untilAnswered: () => checking }
}

function rewriteUnseen(path: string) {
  const { atime, mtime, size } = lstatSync(path)
  writeFileSync(path, 'X'.repeat(size))
  utimesSync(path, atime, mtime)
}

test.skipIf(hasOneCore)('only folders whose files all have their stamps are untouched', async () => {
  const files = Object.fromEntries(NAMES.flatMap((name) => ['a', 'é'].map((file) => [`${name}/${file}`, name])))
  const { root, checker, stamped, untilAnswered } = await setUp(files)
  const folders = NAMES.slice(0, 5).map((name) => stamped(`${name}/a`, `${name}/é`))
  rewriteUnseen(join(root, 'rewritten/é'))
  rmSync(join(root, 'removed/a'))
  chmodSync(join(root, 'closed/é'), 0o400)
  linkSync(join(root, 'linked/a'), join(root, 'second-name'))
  folders[4] = stamped('linked/a')

  const areUntouched = checker.check(root, 0, () => folders)
  await untilAnswered()
  expect([...folders, stamped('same/a')].map(areUntouched)).toEqual([true, false, false, false, false, false])
})

test.skipIf(hasOneCore)('a walk leaves out the files only of a folder whose digest stays', async () => {
  const files = Object.fromEntries(NAMES.flatMap((name) => ['a', 'inner/b'].map((file) => [`${name}/${file}`, name])))
  const { root, checker, untilSettled, untilAnswered } = await setUp(files)
  const project = { root, ownFolders: [] }
  const walker = new Walker(project, { checker })
  const digestsOf = (listings: Iterable<Listing>) =>
    new Map([...listings].map(({ folder, digest }) => [folder, digest]))
  const known = digestsOf(walker.walk())

  rewriteUnseen(join(root, 'rewritten/a'))
  rmSync(join(root, 'removed/a'))
  chmodSync(join(root, 'closed/inner'), 0o750)
  writeFiles(root, { 'grown/new': '', 'venv/inner/pyvenv.cfg': '' })
  await untilSettled('venv/inner/pyvenv.cfg')

  const walk = walker.walk({ knownDigestOf: (folder) => known.get(folder) })
  const top = walk.next().value as Listing
  await untilAnswered()
  // A scan can lose a digest on its way.
  known.delete('linked')
  const listings = [top, ...walk]
  expect(digestsOf(listings)).toEqual(digestsOf(new Walker(project).walk()))
  const shortened = listings.filter(({ children, count }) => children.size < count)
  expect(shortened.map(({ folder }) => folder)).toContain('same')
  expect(shortened.filter(({ folder, digest }) => digest !== known.get(folder))).toEqual([])
})
