import { setImmediate as nextTurn } from 'node:timers/promises'
import type { CoreEvent } from '../../../shared/contract'
import { Listeners } from '../../support/listeners'
import { openProjectFiles, type ProjectOptions } from '../project-files'
import type { RunRequest } from './arguments'
import { readPipedInput } from './piped-input'
import { tellOfPruning } from './pruning'

/** `stet run`. The files open first, so that a new project's baseline is under way while the rest of Stet loads. */
export async function run(request: RunRequest, given: Omit<ProjectOptions, 'publish'>): Promise<number> {
  const piped = await readPipedInput()
  const events = new Listeners<CoreEvent>()
  events.add(tellOfPruning)
  const overrides = { permissions: { allow: request.allow }, commands: request.commands }
  const options = { ...given, overrides, publish: events.emit }
  const files = await openProjectFiles(options)
  await nextTurn()
  const [{ projectAround }, { runTurn }] = await Promise.all([import('../project'), import('./run-turn')])
  return runTurn(projectAround(files, options), request, { piped, events, report: options.report })
}
