import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import spawn from 'cross-spawn'
import which from 'which'
import { findOutside } from '../support/find-program'
import type { ProjectSettings } from '../settings/types'
import { messageOf, UserError } from '../support/errors'
import { resolvePath } from '../workspace/paths'

/** Runs `editorCommand` without a shell, so a file's name is only ever an argument. The editor outlives Stet. */
export async function openInEditor(
  { root, settings }: { root: string; settings: ProjectSettings },
  { path, line }: { path: string; line: number },
): Promise<void> {
  const { absolute, path: inside } = resolvePath(root, path)
  if (inside === undefined) throw new UserError(`${path} is outside the project.`)
  if (!existsSync(absolute)) throw new UserError(`${path} is not on disk, so it cannot be opened yet.`)

  const [name = '', ...template] = settings.current().editorCommand
  const program = settings.isTrusted() ? which.sync(name, { nothrow: true }) : findOutside(root, name)
  if (!program) throw new UserError(`The editor "${name}" was not found. Set "editorCommand" in the settings.`)
  const filled = template.map((word) =>
    word.replace(/\{(file|line)\}/g, (_, key) => (key === 'file' ? absolute : `${line}`)),
  )
  const args = template.some((word) => word.includes('{file}')) ? filled : [...filled, absolute]

  const editor = spawn(program, args, { cwd: homedir(), detached: true, stdio: 'ignore' })
  editor.unref()
  await once(editor, 'spawn').catch((error: unknown) => {
    throw new UserError(`The editor "${name}" could not be started: ${messageOf(error)}`)
  })
}
