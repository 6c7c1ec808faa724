import { UserError } from '../../support/errors'
import { examine, linesOfCheckup } from '../doctor/doctor'
import type { Profile } from '../profile'
import { resolveProjectFolder } from '../project-folder'
import { print, printJson } from './lines'

/** The status is 1 when something is broken. */
export async function runDoctor(
  profile: Profile,
  { folder, json }: { folder?: string; json: boolean },
): Promise<number> {
  const root = await resolveProjectFolder(folder ?? '.', profile.home).catch((error: unknown) => {
    // The current folder may be one that cannot be a project, such as the home folder.
    if (folder === undefined && error instanceof UserError) return undefined
    throw error
  })
  const { version, system, log, findings } = await examine({ profile, root, host: 'cli' })
  const checkup = { version, system, log, findings }
  if (json) printJson(checkup)
  else print(linesOfCheckup(checkup))
  return findings.some(({ status }) => status === 'broken') ? 1 : 0
}
