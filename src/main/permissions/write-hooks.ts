import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Hook } from '../../shared/settings-schema'
import type { ContentBytes } from '../history/file-content'
import { changeKindOf, isLeaf, type Change } from '../history/file-state'
import type { ProjectSettings } from '../settings/types'
import { messageOf } from '../support/errors'
import type { ProgramPlace } from '../support/program'
import { CappedOutput } from '../terminal/capped-output'
import { runCommand } from '../terminal/run-command'
import type { Cause, Workspace } from '../workspace/types'

/** With a `place`, they run in that copy of the project. The signal ends the one that runs, and skips the rest. */
export interface WriteHooks {
  /** The reason, if a hook refuses the write. */
  before(
    changes: Change[],
    bytes?: ContentBytes,
    signal?: AbortSignal,
    place?: ProgramPlace,
  ): Promise<string | undefined>
  hasAfter(): boolean
  /** What they change in the project goes on the timeline. Gives what the agent should hear of a failure. */
  after(
    paths: string[],
    cause: Cause,
    signal?: AbortSignal,
    place?: ProgramPlace & { locate(path: string): string },
  ): Promise<string | undefined>
}

const DEFAULT_TIMEOUT_SECONDS = 30
const OUTPUT_LIMITS = { head: 2000, tail: 2000 }

/** A glob with no slash matches a file's name in any folder. */
async function matching<File extends { path: string }>({ files: glob }: Hook, files: File[]): Promise<File[]> {
  if (glob === undefined) return files
  const { default: picomatch } = await import('picomatch')
  const isMatch = picomatch(glob, { dot: true, basename: !glob.includes('/') })
  return files.filter(({ path }) => isMatch(path))
}

export function createWriteHooks(options: { workspace: Workspace; settings: ProjectSettings }): WriteHooks {
  const { workspace, settings } = options

  /** Says how the hook failed, if it did. File names travel in the environment, never in the command's text. */
  async function run(
    hook: Hook,
    path: string,
    place: ProgramPlace | undefined,
    extra: { env?: Record<string, string>; input?: Buffer; signal?: AbortSignal } = {},
  ): Promise<string | undefined> {
    const { command, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = hook
    const output = new CappedOutput(OUTPUT_LIMITS)
    const { cwd = workspace.root, launch } = place ?? {}
    try {
      const ending = await runCommand({
        ...extra,
        command,
        cwd,
        launch,
        timeoutMs: timeoutSeconds * 1000,
        env: { STET_FILE: join(cwd, path), STET_PATH: path, ...extra.env },
        onOutput: output.add,
      })
      if (ending === 0) return undefined
      if (ending === 'stopped') return 'it was stopped.'
      const how = ending === 'timed-out' ? `timed out after ${timeoutSeconds} s` : `ended with exit status ${ending}`
      return `it ${how}.\n${output.take()}`.trimEnd()
    } catch (error) {
      return `it could not be started. ${messageOf(error)}`
    }
  }

  return {
    async before(changes, bytes, signal, place) {
      const files = changes.filter(({ before, after }) => isLeaf(before) || isLeaf(after))
      for (const hook of settings.current().hooks.beforeWrite) {
        for (const { path, before, after } of await matching(hook, files)) {
          const env = { STET_CHANGE: changeKindOf({ path, before, after }) }
          const hash = after?.kind === 'file' && after.hash
          const input = hash ? (bytes?.get(hash) ?? (await workspace.contents.read(hash))) : undefined
          const failure = await run(hook, path, place, { env, input, signal })
          if (failure) return `The hook \`${hook.command}\` refused the change to ${path}: ${failure}`
        }
      }
      return undefined
    },

    hasAfter: () => settings.current().hooks.afterWrite.length > 0,

    async after(paths, cause, signal, place) {
      const failures: string[] = []
      for (const hook of settings.current().hooks.afterWrite) {
        const present = paths
          .filter((path) => existsSync(place?.locate(path) ?? join(workspace.root, path)))
          .map((path) => ({ path }))
        const files = await matching(hook, present)
        if (files.length === 0) continue
        const [label, ownPaths] = [`Hook: ${hook.command}`, files.map(({ path }) => path)]
        const recording =
          place || signal?.aborted
            ? undefined
            : await workspace.startRecording({ ...cause, author: 'command', label }, { ownPaths })
        for (const { path } of files) {
          const failure = await run(hook, path, place, { signal })
          if (failure) failures.push(`${path} was written, but the hook \`${hook.command}\` then failed: ${failure}`)
        }
        await recording?.end()
      }
      return failures.join('\n\n') || undefined
    },
  }
}
