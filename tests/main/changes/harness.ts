import { chmodSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createProjectChanges } from '../../../src/main/changes/project-changes'
import type { Point } from '../../../src/main/changes/changes'
import { hunksIn } from '../../../src/shared/diff'
import type { ChosenFile } from '../../../src/shared/git'
import { onTestFinished } from 'vitest'
import { failOnReport, scratch } from '../../support/fixtures'
import { git, initRepository } from '../../support/git'
import { writeFiles, type Files } from '../../support/scratch'
import { reopenWorkspace } from '../../support/workspace'

/** Thirty lines, with other words on some. */
export const text = (changed: Record<number, string> = {}, end = '\n') =>
  Array.from({ length: 30 }, (_, index) => `${changed[index + 1] ?? `line ${index + 1}`}${end}`).join('')

export async function openChanges(place: { root: string; home: string }, isTrusted = false) {
  const { root, workspace, publish, events } = await reopenWorkspace(place)
  const settings = { isTrusted: () => isTrusted }
  const parts = createProjectChanges({ workspace, settings, watch: false, publish, report: failOnReport })
  onTestFinished(parts.close)
  const { changes, commits } = parts

  async function diff(path: string, point: Point = 'commit') {
    await changes.list(point)
    return changes.diff(point, path)
  }
  /** Hunks go by their places. */
  async function choose(takes: Record<string, 'all' | 'staged' | number[]>) {
    const files: ChosenFile[] = []
    await changes.list('commit')
    for (const [path, take] of Object.entries(takes)) {
      const seen = await changes.diff('commit', path)
      files.push({
        path,
        version: seen.version,
        take: Array.isArray(take) ? take.map((at) => hunksIn(seen)[at].id) : take,
      })
    }
    return { files }
  }
  return {
    ...{ ...parts, root, workspace, events, diff, choose },
    git: (...args: string[]) => git(root, ...args),
    put: (files: Files) => writeFiles(root, files),
    read: (path: string) => readFileSync(join(root, path), 'utf8'),
    listed: async (point: Point = 'commit') =>
      (await changes.list(point)).map(({ path, change, movedFrom, staged }) =>
        [movedFrom ? `${movedFrom} >` : change, path, staged].filter(Boolean).join(' '),
      ),
    commit: async (takes: Parameters<typeof choose>[0], message = 'Next') =>
      commits.commit(await choose(takes), message),
    script(path: string, body: string) {
      writeFiles(root, { [path]: `#!/bin/sh\n${body}\n` })
      chmodSync(join(root, path), 0o755)
    },
  }
}

/** A repository with those files committed. */
export function committed(files: Files, config: Record<string, string> = {}) {
  const place = scratch(files)
  initRepository(place.root, config)
  git(place.root, 'add', '.')
  git(place.root, 'commit', '--quiet', '--message', 'Start')
  return place
}
